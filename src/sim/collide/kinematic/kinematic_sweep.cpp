#include "sim/collide/kinematic/kinematic_sweep.h"

namespace plume {
namespace {

/// A duration of at least this fraction of the step is the whole step, but for rounding.
constexpr double full_step_fraction = 1 - 1e-5;
constexpr size_t no_carrier = ~size_t{0};

Face::Separation closest_separation(const CollisionWorld& world, const Vec3& point, double max_distance) {
    static thread_local ClosestPoints found;
    world.find_closest(point, max_distance, found);
    Face::Separation nearest;
    for (const auto& [collider, separation] : found.entries()) {
        if (separation.distance < nearest.distance) nearest = separation;
    }
    return nearest;
}

/// The state of `sweep_substeps`.
class KinematicSweep {
public:
    KinematicSweep(const ContactContext& context, const SubstepSchedule& schedule, const StepMotion& motion, size_t row)
        : context_(context), schedule_(schedule), motion_(motion), row_(row), particle_(motion, row) {}

    const CollidingParticle& solve(Bounds& reach) {
        reach.grow(particle_.state.position);
        const Block& block = motion_.batch.block;
        double start_time = schedule_.start_of(0);
        if (block.mobility[row_] == 0) {
            particle_.outcome = Impact::Outcome::stuck;
            particle_.attached = is_attached(block, row_);
            if (particle_.attached && !schedule_.body_motions(0).empty()) carrier_ = closest_body();
        } else if (motion_.batch.age[row_] <= 0 ||
                   motion_.duration[row_] < full_step_fraction * (motion_.end_time - start_time)) {
            start_time = motion_.end_time - motion_.duration[row_];
        }

        static thread_local std::vector<Sweep> sweep_storage;
        sweep_storage.resize(schedule_.body_motions(0).size());
        for (size_t index = 0; index < schedule_.substep_count() && !particle_.is_dead(); ++index) {
            const double end_time = schedule_.end_of(index);
            const Substep substep{end_time - std::max(start_time, schedule_.start_of(index)), end_time - start_time};
            if (substep.duration <= 0) continue;
            const std::span<const BodyMotion> body_motions = schedule_.body_motions(index);
            SweptPath path(context_.static_world, body_motions, sweep_storage, particle_.state.position,
                           substep.duration);
            path.record_reach(reach);
            if (particle_.outcome == Impact::Outcome::stuck) {
                advance_stuck(substep, carrier_ == no_carrier ? nullptr : &body_motions[carrier_], path);
            } else {
                advance_free(substep, body_motions, path);
            }
        }
        return particle_;
    }

private:
    size_t closest_body() const {
        const std::span<const BodyMotion> body_motions = schedule_.body_motions(0);
        const Vec3& position = particle_.state.position;
        double max_distance = max_stuck_distance * context_.static_world.skin(position, position);
        size_t nearest = 0;
        for (size_t i = 0; body_motions.size() > 1 && i < body_motions.size(); ++i) {
            const double distance =
                closest_separation(body_motions[i].geometry(), body_motions[i].start().to_local(position), max_distance)
                    .distance;
            if (distance >= max_distance) continue;
            max_distance = distance;
            nearest = i;
        }
        return nearest;
    }

    void advance_free(const Substep& substep, std::span<const BodyMotion> body_motions, SweptPath& path) {
        PointMass& state = particle_.state;
        Vec3 end = motion_.position.at(row_);
        Vec3 velocity = motion_.velocity.at(row_);
        Vec3 exact_end = motion_.residual != nullptr ? end + motion_.residual->at(row_) : end;
        if (schedule_.substep_count() > 1) {
            const ParticleMove move = state.integrate({substep.duration, state.drag});
            exact_end = particle_.exact_position() + move.displacement;
            end = round_to_float(exact_end);
            velocity = move.velocity;
        }
        if (const Contact contact = path.sweep_to(end, path.skin(state.position, end), touch_distance)) {
            const ContactSurface last = solve_contacts(context_, substep, path, contact, particle_);
            if (particle_.attached) carrier_ = static_cast<size_t>(last.body_motion - body_motions.data());
            return;
        }
        particle_.end_move(exact_end, end);
        state.velocity = velocity;
    }

    /// Moves a stuck particle with its `carrier`, if any. It cannot give way, so any other collider crushes it.
    void advance_stuck(const Substep& substep, const BodyMotion* carrier, SweptPath& path) {
        PointMass& state = particle_.state;
        Vec3 end = particle_.exact_position();
        if (carrier != nullptr) end = carrier->end().to_world(carrier->start().to_local(end));
        const double skin = path.skin(end, end);
        if (carrier != nullptr) {
            // Restores the skin, since rounding would let it creep into the surface or away from it.
            const Vec3 local = carrier->end().to_local(end);
            const Face::Separation separation =
                closest_separation(carrier->geometry(), local, max_stuck_distance * skin);
            if (separation.distance < infinity && std::abs(separation.distance - skin) > 0.25 * skin) {
                end = carrier->end().to_world(local + (skin - separation.distance) * separation.direction);
            }
            state.velocity = carrier->velocity_of(local, 0);
        }

        const Contact contact = path.sweep_to(round_to_float(end), skin, 0.25);
        if (!contact) {
            particle_.end_move(end, path.to());
            return;
        }
        const ContactSurface surface = path.surface_of(contact, substep.duration);
        if (const auto position = contact.body_motion == carrier ? path.depenetrate(end, skin) : std::nullopt) {
            state.position = *position;
            return;
        }
        const double time_left = substep.duration * (1 - contact.hit.fraction);
        state.position += contact.hit.fraction * (end - state.position);
        particle_.report_impact(substep.end_time - time_left, particle_.state.position,
                                surface.plane_at(time_left).normal, Impact::Outcome::crushed);
    }

    const ContactContext& context_;
    const SubstepSchedule& schedule_;
    const StepMotion& motion_;
    size_t row_;
    CollidingParticle particle_;
    size_t carrier_ = no_carrier;  ///< The index of the body that it is stuck to.
};

}  // namespace

CollidingParticle sweep_substeps(const ContactContext& context, const SubstepSchedule& schedule,
                                 const StepMotion& motion, size_t row, Bounds& reach) {
    return KinematicSweep(context, schedule, motion, row).solve(reach);
}

}  // namespace plume
