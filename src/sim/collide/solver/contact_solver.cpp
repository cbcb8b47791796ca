#include "sim/collide/solver/contact_solver.h"

#include "sim/collide/solver/resting_contacts.h"

namespace plume {
namespace {

/// Per particle and substep. Past this the particle waits at its last safe point until the next substep.
constexpr int max_contacts = 64;
/// Reaching this means that the particle is wedged between more surfaces than `RestingContacts` holds.
constexpr int max_resting_contacts = 16;

/// In skins. Under 1, so that sweeps after the first let a particle slide along the surfaces that it touches.
constexpr double slide_hit_distance = 0.5;
/// In radians. A particle that meets a sphere at a lower angle slides around it.
constexpr double grazing_angle = 0.01;

/// When a parabola reaches height 0, given its start `height` and upward `speed`, and its `end_height` after
/// `duration`. Without drag the parabola is the exact path.
double landing_time(double height, double speed, double end_height, double duration) {
    if (height == 0 && speed <= 0) return 0;
    if (end_height >= 0) return duration;
    const double half_acceleration = (end_height - height - speed * duration) / (duration * duration);
    const double root = std::sqrt(std::max(speed * speed - 4 * half_acceleration * height, 0.0));
    const double time = speed <= 0 ? 2 * height / (root - speed) : (speed + root) / (-2 * half_acceleration);
    return time < duration ? time : duration;
}

/// Resolves one particle's contacts in order of time, from the first to the end of the substep.
///
/// Times and speeds come from the true curved path. What is swept is the `SweptPath`, a polyline that ends exactly on
/// the floats that are stored, so no error in the curved path can carry a particle through a surface.
class ContactSolver {
public:
    ContactSolver(const ContactContext& context, const Substep& substep, SweptPath& path, CollidingParticle& particle,
                  RestingContacts& resting)
        : context_(context),
          end_time_(substep.end_time),
          path_(path),
          particle_(particle),
          state_(particle.state),
          time_left_(substep.duration),
          start_position_(path.from()),
          resting_(resting) {}

    ContactSurface solve(Contact contact) {
        for (int contacts = 0; contacts < max_contacts && resting_count_ < max_resting_contacts; ++contacts) {
            surface_ = path_.surface_of(contact, time_left_);
            if (contacts == 0)
                particle_.begin_move(surface_.body_motion == nullptr ? surface_.plane.normal : Vec3(0.0));
            const Response& response = context_.responses[surface_.collider];
            path_.advance(contact.hit.fraction);
            update_skin();
            const bool touched =
                surface_.plane_at(time_left_).signed_distance(state_.position) <= touch_distance * skin_;
            const bool was_sliding = contacts == 0 && starts_sliding();
            const bool immediate = advance_to_surface() == 0;
            if (std::holds_alternative<Stick>(response) || std::holds_alternative<Kill>(response)) {
                stick_or_kill(std::holds_alternative<Stick>(response));
                return surface_;
            }
            if (!was_sliding && is_impact(touched)) report(Impact::Outcome::continues);
            const bool rattling = immediate && contact.hit.primitive() == recent_primitives_[1];
            recent_primitives_ = {contact.hit.primitive(), recent_primitives_[0]};
            apply_bounce(bounce_of(response), rattling);

            const ParticleMove move = resting_.integrate(state_, {time_left_, state_.drag}, skin_, time_left_);
            const Vec3 end = round_to_float(state_.position + move.displacement);
            const ContactSurface* sphere = surface_.sphere != nullptr ? &surface_ : resting_.single_sphere();
            contact = sphere != nullptr ? path_.sweep_around_sphere(*sphere, end, skin_, slide_hit_distance)
                                        : path_.sweep_to(end, skin_, slide_hit_distance);
            if (!contact) {
                particle_.end_move(state_.position + move.displacement, end);
                state_.velocity = move.velocity;
                return surface_;
            }
        }
        path_.advance(contact.hit.fraction);
        halt();
        return surface_;
    }

private:
    void update_skin() {
        skin_ = path_.skin(path_.from(), path_.to());
        if (surface_.body_motion == nullptr) return;
        const Vec3 end_position = surface_.carry_point(state_.position, time_left_, 0);  // Floats may be coarser there.
        skin_ = std::max(skin_, path_.skin(end_position, end_position));
    }

    /// Clamps the position to a reachable one: children are born there, and near a corner the curved path may already
    /// be through the other wall.
    void report(Impact::Outcome outcome) {
        particle_.report_impact(end_time_ - time_left_, path_.reachable_point(state_.position, skin_),
                                surface_.plane_at(time_left_).normal, outcome);
    }

    /// Whether the contact is a new impact, as opposed to resting or sliding. A landing that is slower than a fall of
    /// `min_bounce_time` does not count.
    bool is_impact(bool touched) const {
        const Vec3 normal = surface_.plane_at(time_left_).normal;
        const Vec3 velocity = surface_.relative_velocity(state_, time_left_);
        const double rounding = 1e-6 * (1 + max_component(glm::abs(state_.velocity)));
        const double speed = -glm::dot(touched ? velocity : velocity + state_.drift, normal) - rounding;
        if (speed <= 0) return false;
        const Vec3 acceleration = surface_.relative_acceleration(state_, time_left_);
        const double min_speed =
            (touched ? glm::length(acceleration) : std::max(-glm::dot(acceleration, normal), 0.0)) *
            context_.min_bounce_time;
        const double grazing_speed = touched && surface_.sphere != nullptr ? grazing_angle * glm::length(velocity) : 0;
        return speed > min_speed + grazing_speed && !resting_.continues_onto(surface_, time_left_);
    }

    /// Whether the particle is sliding off a facet onto this surface, across a smooth bend. It takes a closest-point
    /// query, because the sweep does not report the facet that the particle is about to leave.
    bool starts_sliding() const {
        const Vec3 normal = surface_.plane_at(time_left_).normal;
        const Vec3 relative_velocity = surface_.relative_velocity(state_, time_left_);
        if (surface_.sphere != nullptr || glm::dot(relative_velocity, normal) >= 0) return false;
        const double speed = glm::length(relative_velocity);
        const double sine = -glm::dot(relative_velocity, normal) / speed;
        if (!(sine > grazing_angle && sine * sine < 1 - smooth_bend_cosine * smooth_bend_cosine)) return false;

        static thread_local ClosestPoints closest;
        const Pose pose = surface_.body_motion != nullptr ? surface_.body_motion->at(time_left_) : Pose{};
        const CollisionWorld& world =
            surface_.body_motion != nullptr ? surface_.body_motion->geometry() : context_.static_world;
        world.find_closest(pose.to_local(state_.position), 2 * touch_distance * skin_, closest);
        return std::ranges::any_of(closest.entries(), [&](const ClosestPoints::Entry& entry) {
            const Vec3 up = pose.rotation * entry.separation.direction;
            return entry.collider == surface_.collider && glm::dot(up, normal) > smooth_bend_cosine &&
                   std::abs(glm::dot(relative_velocity, up)) <= grazing_angle * speed;
        });
    }

    /// Whether the particle is already sliding along the sphere. If so, moves the contact point to the particle.
    bool skims_sphere() {
        ContactSurface here = surface_;
        here.update_normal(state_.position, time_left_);
        const HalfSpace tangent = here.plane_at(time_left_);
        const Vec3 relative_velocity =
            state_.velocity + state_.drift - here.shape_velocity(state_.position, time_left_);
        if (tangent.signed_distance(state_.position) > touch_distance * skin_ ||
            (here.inside && here.normal_load(state_, time_left_) < 0))
            return false;
        if (glm::dot(relative_velocity, tangent.normal) > grazing_angle * glm::length(relative_velocity)) return false;
        surface_ = here;
        return true;
    }

    /// Advances the particle until it is one skin from the surface, and returns the time that took.
    double advance_to_surface() {
        const bool skims = surface_.sphere != nullptr && skims_sphere();
        HalfSpace plane = surface_.plane_at(time_left_);
        const double height = plane.signed_distance(state_.position);
        Vec3 approach = state_.velocity + state_.drift;
        if (surface_.body_motion != nullptr) approach -= surface_.shape_velocity(state_.position, time_left_);
        const double time =
            skims ? 0
                  : landing_time(height > touch_distance * skin_ ? height - skin_ : 0, glm::dot(approach, plane.normal),
                                 surface_.plane_at(0).signed_distance(path_.to()) - skin_, time_left_);
        if (time == 0 && height >= 0) return 0;

        const ParticleMove move = resting_.integrate(state_, {time, state_.drag}, skin_, time_left_);
        state_.position += move.displacement;
        state_.velocity = move.velocity;
        time_left_ -= time;
        surface_.update_normal(state_.position, time_left_);
        plane = surface_.plane_at(time_left_);
        state_.position += (skin_ - plane.signed_distance(state_.position)) * plane.normal;
        resting_.update(state_.position, touch_distance * skin_, time_left_);
        return time;
    }

    /// Applies restitution and Coulomb friction, and turns a bounce too small to see into a resting contact. So does
    /// `rattling` (bouncing between two surfaces with no time passing), where an inelastic particle would lose all
    /// speed.
    void apply_bounce(const Bounce& bounce, bool rattling) {
        const Vec3 normal = surface_.plane_at(time_left_).normal;
        const double impact_speed = std::max(-glm::dot(surface_.relative_velocity(state_, time_left_), normal), 0.0);
        state_.velocity += impact_speed * normal;
        const Vec3 relative_velocity = surface_.relative_velocity(state_, time_left_);
        double rest_threshold = std::max(-glm::dot(surface_.relative_acceleration(state_, time_left_), normal), 0.0) *
                                context_.min_bounce_time;
        if (surface_.inside) {
            rest_threshold += std::min(surface_.centripetal_acceleration(state_, time_left_) * context_.min_bounce_time,
                                       2 * grazing_angle * glm::length(relative_velocity));
        }
        const bool comes_to_rest =
            2 * bounce.restitution * impact_speed <= rest_threshold || (rattling && bounce.restitution < 1);
        const double speed = comes_to_rest ? 0 : bounce.restitution * impact_speed;

        if (const double friction_impulse = bounce.friction * (impact_speed + speed); friction_impulse > 0) {
            const Vec3 tangent_velocity = relative_velocity - glm::dot(relative_velocity, normal) * normal;
            state_.velocity -=
                friction_impulse / std::max(glm::length(tangent_velocity), friction_impulse) * tangent_velocity;
        }
        state_.velocity += speed * normal;
        // The drift is reflected, or diffusing particles would gather on the walls.
        state_.drift -= 2 * std::min(glm::dot(state_.drift, normal), 0.0) * normal;
        if (!comes_to_rest) return;
        resting_.add(surface_, bounce.friction, time_left_);
        ++resting_count_;
    }

    void stick_or_kill(bool sticks) {
        report(sticks ? Impact::Outcome::stuck : Impact::Outcome::killed);
        state_.velocity = Vec3(0.0);
        if (!sticks && path_.has_bodies()) return;  // It is dead before the bodies move on.
        halt();
        particle_.attached = surface_.body_motion != nullptr;
        if (particle_.attached) state_.velocity = surface_.velocity_at(state_.position, 0);
    }

    /// Stops the particle for the rest of the substep. With only static colliders, it ends at the first of these that
    /// is reachable once rounded: its position, the last safe point, the start. Among kinematic bodies it moves with
    /// the last surface, or is crushed.
    void halt() {
        if (path_.has_bodies()) {
            const std::optional<Vec3> position =
                path_.depenetrate(surface_.carry_point(state_.position, time_left_, 0), skin_);
            if (!position) return report(Impact::Outcome::crushed);
            state_.position = *position;
            return;
        }
        for (const Vec3& position : {round_to_float(state_.position), round_to_float(path_.from())}) {
            state_.position = position;
            if (!path_.sweep_to(position, skin_, 0.25)) return;
        }
        state_.position = start_position_;
    }

    const ContactContext& context_;
    double end_time_;
    SweptPath& path_;
    CollidingParticle& particle_;
    PointMass& state_;
    double time_left_;  ///< Seconds until the end of the substep.
    Vec3 start_position_;
    RestingContacts& resting_;
    double skin_ = 0;
    ContactSurface surface_;
    std::array<const void*, 2> recent_primitives_{};  ///< The last two that were hit, latest first.
    int resting_count_ = 0;
};

}  // namespace

ContactSurface solve_contacts(const ContactContext& context, const Substep& substep, SweptPath& path,
                              const Contact& first_contact, CollidingParticle& particle) {
    // Zeroing a new one would be a sixth of the cost of a resting contact.
    static thread_local RestingContacts resting;
    resting.clear();
    return ContactSolver(context, substep, path, particle, resting).solve(first_contact);
}

// Flattened, so that the compiler sees that there are no kinematic bodies and keeps the particle in registers.
[[gnu::flatten]] void collide_static(const ContactContext& context, const StepMotion& motion, size_t row,
                                     Block& block) {
    const Vec3 from = block.position.at(row);
    const Vec3 to = motion.position.at(row);
    SweptPath path(context.static_world, {}, {}, from, 0);
    const Contact contact = path.sweep_to(to, context.static_world.skin(from, to), touch_distance);
    if (!contact) return;

    CollidingParticle particle(motion, row);
    solve_contacts(context, {motion.duration[row], motion.duration[row]}, path, contact, particle);
    particle.store(block);
}

}  // namespace plume
