#include "sim/colliders/contact.h"

#include "sim/colliders/supports.h"

namespace plume {
namespace {

/// Per particle and substep. Past this the particle waits at its last safe point until the next substep.
constexpr int most_contacts = 64;
/// Reaching this means that the particle is wedged between more surfaces than `RestingContacts` holds.
constexpr int most_rests = 16;

/// In skins. Under 1, so that sweeps after the first let a particle slide along the surfaces that it touches.
constexpr double sinking = 0.5;
/// In radians. A particle that meets a sphere at a lower angle slides around it.
constexpr double grazing = 0.01;

/// When a parabola reaches height 0, given its start `height` and upward `speed`, and its `end_height` after
/// `duration`. Without drag the parabola is the exact path.
double landing_time(double height, double speed, double end_height, double span) {
    if (height == 0 && speed <= 0) return 0;
    if (end_height >= 0) return span;
    const double bend = (end_height - height - speed * span) / (span * span);
    const double root = std::sqrt(std::max(speed * speed - 4 * bend * height, 0.0));
    const double time = speed <= 0 ? 2 * height / (root - speed) : (speed + root) / (-2 * bend);
    return time < span ? time : span;
}

/// Resolves one particle's contacts in order of time, from the first to the end of the substep.
///
/// Times and speeds come from the true curved path. What is swept is the `SweptPath`, a polyline that ends exactly on
/// the floats that are stored, so no error in the curved path can carry a particle through a surface.
class Journey {
public:
    Journey(const ContactRules& rules, const Stint& stint, Trace& trace, Traveller& traveller, Supports& supports)
        : rules_(rules),
          end_(stint.end),
          trace_(trace),
          traveller_(traveller),
          body_(traveller.body),
          left_(stint.seconds),
          start_(trace.from()),
          supports_(supports) {}

    Side travel(Contact contact) {
        for (int contacts = 0; contacts < most_contacts && rests_ < most_rests; ++contacts) {
            side_ = trace_.side_of(contact, left_);
            const Response& response = rules_.responses[side_.collider];
            trace_.advance(contact.hit.fraction);
            choose_skin();
            const bool touched = side_.at(left_).height(body_.position) <= touching * skin_;
            const bool slid_here = contacts == 0 && starts_in_a_slide();
            const bool at_once = advance_to_side() == 0;
            if (std::holds_alternative<Stick>(response) || std::holds_alternative<Kill>(response)) {
                come_to_an_end(std::holds_alternative<Stick>(response));
                return side_;
            }
            if (!slid_here && has_arrived(touched)) report(Impact::Outcome::goes_on);
            const Bounce* bounce = std::get_if<Bounce>(&response);
            const bool rattling = at_once && contact.hit.part() == recent_[1];
            recent_ = {contact.hit.part(), recent_[0]};
            rebound(bounce != nullptr ? *bounce : Bounce{0, 0}, rattling);

            const Move move = supports_.glide(body_, {left_, body_.drag}, skin_, left_);
            const Vec3 end = rounded(body_.position + move.shift);
            const Side* globe = side_.globe != nullptr ? &side_ : supports_.lone_globe();
            contact =
                globe != nullptr ? trace_.aim_round(*globe, end, skin_, sinking) : trace_.aim(end, skin_, sinking);
            if (!contact) {
                body_.position = end;
                body_.velocity = move.velocity;
                return side_;
            }
        }
        trace_.advance(contact.hit.fraction);
        halt();
        return side_;
    }

private:
    void choose_skin() {
        skin_ = trace_.skin(trace_.from(), trace_.to());
        if (side_.stretch == nullptr) return;
        const Vec3 carried = side_.carried(body_.position, left_, 0);  // Floats may be coarser there.
        skin_ = std::max(skin_, trace_.skin(carried, carried));
    }

    /// Clamps the position to a reachable one: children are born there, and near a corner the curved path may already
    /// be through the other wall.
    void report(Impact::Outcome outcome) {
        traveller_.report(end_ - left_, trace_.reachable(body_.position, skin_), side_.at(left_).normal, outcome);
    }

    /// Whether the contact is a new impact, as opposed to resting or sliding. A landing that is slower than a fall of
    /// `min_bounce_time` does not count.
    bool has_arrived(bool touched) const {
        const Vec3 normal = side_.at(left_).normal;
        const Vec3 slip = side_.slip_of(body_, left_);
        const double rounding = 1e-6 * (1 + largest(glm::abs(body_.velocity)));
        const double speed = -glm::dot(touched ? slip : slip + body_.wander, normal) - rounding;
        if (speed <= 0) return false;
        const Vec3 pull = side_.pull_on(body_, left_);
        const double hop = (touched ? glm::length(pull) : std::max(-glm::dot(pull, normal), 0.0)) * rules_.shortest_hop;
        const double curve = touched && side_.globe != nullptr ? grazing * glm::length(slip) : 0;
        return speed > hop + curve && !supports_.lead_onto(side_, left_);
    }

    /// Whether the particle is sliding off a facet onto this surface, across a smooth bend. It takes a closest-point
    /// query, because the sweep does not report the facet that the particle is about to leave.
    bool starts_in_a_slide() const {
        const Vec3 normal = side_.at(left_).normal;
        const Vec3 slip = side_.slip_of(body_, left_);
        if (side_.globe != nullptr || glm::dot(slip, normal) >= 0) return false;
        const double speed = glm::length(slip);
        const double sine = -glm::dot(slip, normal) / speed;
        if (!(sine > grazing && sine * sine < 1 - smooth_bend * smooth_bend)) return false;

        static thread_local NearestPoints near;
        const Pose pose = side_.stretch != nullptr ? side_.stretch->at(left_) : Pose{};
        const Scenery& scenery = side_.stretch != nullptr ? side_.stretch->scenery() : rules_.scenery;
        scenery.find_nearest(pose.to_local(body_.position), 2 * touching * skin_, near);
        return std::ranges::any_of(near.entries(), [&](const NearestPoints::Entry& entry) {
            const Vec3 up = pose.rotation * entry.gap.direction;
            return entry.collider == side_.collider && glm::dot(up, normal) > smooth_bend &&
                   std::abs(glm::dot(slip, up)) <= grazing * speed;
        });
    }

    /// Whether the particle is already sliding along the sphere. If so, moves the contact point to the particle.
    bool skims_globe() {
        Side here = side_;
        here.fit(body_.position, left_);
        const HalfSpace tangent = here.at(left_);
        const Vec3 slip = body_.velocity + body_.wander - here.shape_velocity(body_.position, left_);
        if (tangent.height(body_.position) > touching * skin_ || (here.inside && here.load_of(body_, left_) < 0))
            return false;
        if (glm::dot(slip, tangent.normal) > grazing * glm::length(slip)) return false;
        side_ = here;
        return true;
    }

    /// Advances the particle until it is one skin from the surface, and returns the time that took.
    double advance_to_side() {
        const bool skims = side_.globe != nullptr && skims_globe();
        HalfSpace plane = side_.at(left_);
        const double height = plane.height(body_.position);
        Vec3 approach = body_.velocity + body_.wander;
        if (side_.stretch != nullptr) approach -= side_.shape_velocity(body_.position, left_);
        const double time =
            skims ? 0
                  : landing_time(height > touching * skin_ ? height - skin_ : 0, glm::dot(approach, plane.normal),
                                 side_.at(0).height(trace_.to()) - skin_, left_);
        if (time == 0 && height >= 0) return 0;

        const Move move = supports_.glide(body_, {time, body_.drag}, skin_, left_);
        body_.position += move.shift;
        body_.velocity = move.velocity;
        left_ -= time;
        side_.fit(body_.position, left_);
        plane = side_.at(left_);
        body_.position += (skin_ - plane.height(body_.position)) * plane.normal;
        supports_.leave(body_.position, touching * skin_, left_);
        return time;
    }

    /// Applies restitution and Coulomb friction, and turns a bounce too small to see into a resting contact. So does
    /// `rattling` (bouncing between two surfaces with no time passing), where an inelastic particle would lose all speed.
    void rebound(const Bounce& bounce, bool rattling) {
        const Vec3 normal = side_.at(left_).normal;
        const double impact = std::max(-glm::dot(side_.slip_of(body_, left_), normal), 0.0);
        body_.velocity += impact * normal;
        const Vec3 slip = side_.slip_of(body_, left_);
        double lost_hop = std::max(-glm::dot(side_.pull_on(body_, left_), normal), 0.0) * rules_.shortest_hop;
        if (side_.inside) {
            lost_hop += std::min(side_.swing_of(body_, left_) * rules_.shortest_hop, 2 * grazing * glm::length(slip));
        }
        const bool rests = 2 * bounce.restitution * impact <= lost_hop || (rattling && bounce.restitution < 1);
        const double speed = rests ? 0 : bounce.restitution * impact;

        if (const double braking = bounce.friction * (impact + speed); braking > 0) {
            const Vec3 sliding = slip - glm::dot(slip, normal) * normal;
            body_.velocity -= braking / std::max(glm::length(sliding), braking) * sliding;
        }
        body_.velocity += speed * normal;
        // The drift is reflected, or diffusing particles would gather on the walls.
        body_.wander -= 2 * std::min(glm::dot(body_.wander, normal), 0.0) * normal;
        if (!rests) return;
        supports_.add(side_, bounce.friction, left_);
        ++rests_;
    }

    void come_to_an_end(bool sticks) {
        report(sticks ? Impact::Outcome::stuck : Impact::Outcome::killed);
        body_.velocity = Vec3(0.0);
        if (!sticks && trace_.has_movers()) return;  // It is dead before the bodies move on.
        halt();
        traveller_.rides = side_.stretch != nullptr;
        if (traveller_.rides) body_.velocity = side_.velocity_at(body_.position, 0);
    }

    /// Stops the particle for the rest of the substep. With only static colliders, it ends at the first of these that is
    /// reachable once rounded: its position, the last safe point, the start. Among kinematic bodies it moves with the
    /// last surface, or is crushed.
    void halt() {
        if (trace_.has_movers()) {
            const std::optional<Vec3> place = trace_.escape(side_.carried(body_.position, left_, 0), skin_);
            if (!place) return report(Impact::Outcome::crushed);
            body_.position = *place;
            return;
        }
        for (const Vec3& place : {rounded(body_.position), rounded(trace_.from())}) {
            body_.position = place;
            if (!trace_.aim(place, skin_, 0.25)) return;
        }
        body_.position = start_;
    }

    const ContactRules& rules_;
    double end_;
    Trace& trace_;
    Traveller& traveller_;
    Body& body_;
    double left_;  ///< Seconds until the end of the substep.
    Vec3 start_;
    Supports& supports_;
    double skin_ = 0;
    Side side_;
    std::array<const void*, 2> recent_{};  ///< The last two that were hit, latest first.
    int rests_ = 0;
};

}  // namespace

Side follow_contacts(const ContactRules& rules, const Stint& stint, Trace& trace, const Contact& first,
                     Traveller& traveller) {
    static thread_local Supports supports;  // Zeroing a new one would be a sixth of the cost of a resting contact.
    supports.clear();
    return Journey(rules, stint, trace, traveller, supports).travel(first);
}

// Flattened, so that the compiler sees that there are no kinematic bodies and keeps the particle in registers.
[[gnu::flatten]] void resolve_contacts(const ContactRules& rules, const Flight& flight, size_t row, Block& block) {
    const Vec3 from = block.position.at(row);
    const Vec3 to = flight.position.at(row);
    Trace trace(rules.scenery, {}, {}, from, 0);
    const Contact contact = trace.aim(to, rules.scenery.skin(from, to), touching);
    if (!contact) return;

    Traveller traveller(flight, row);
    follow_contacts(rules, {flight.span[row], flight.span[row]}, trace, contact, traveller);
    traveller.store(block);
}

}  // namespace plume
