#pragma once

#include <algorithm>
#include <cmath>

#include "sim/collide/solver/point_mass.h"
#include "sim/step/integrator.h"

namespace plume {

/// The `Block::mobility` of a particle that is stuck to a kinematic body. It stops integration as 0 does, and the sign
/// bit tells the two apart. The body is not stored, but found from the particle's position.
inline constexpr float attached_mobility = -0.0F;

inline bool is_attached(const Block& block, size_t row) {
    return std::signbit(block.mobility.rows[row]);
}

/// A particle while the solver works on it: its state, its outcome, and where to write both back.
class CollidingParticle {
public:
    CollidingParticle(const StepMotion& motion, size_t row) : state(motion, row), motion_(motion), row_(row) {}

    PointMass state;
    Impact::Outcome outcome = Impact::Outcome::continues;
    bool attached = false;  ///< Whether it is stuck to a kinematic body.

    bool is_dead() const { return outcome == Impact::Outcome::killed || outcome == Impact::Outcome::crushed; }

    /// Sets the outcome and records an impact, `seconds` after the particle began to move in this step. Nothing is
    /// recorded if its life had run out by then.
    void report_impact(double seconds, const Vec3& position, const Vec3& normal, Impact::Outcome result) {
        outcome = result;
        alive_at_impact_ = motion_.batch.age[row_] + seconds < motion_.batch.block.life[row_];
        if (!alive_at_impact_) return;
        motion_.impacts.push_back({static_cast<uint32_t>(row_),
                                   std::clamp(static_cast<float>(seconds), 0.0F, std::abs(motion_.duration[row_])),
                                   clamp_state(position), normal, clamp_state(state.velocity), result});
    }

    /// Writes the state and the outcome back as the end of the step.
    void store(Block& block) const {
        if (outcome == Impact::Outcome::stuck) block.mobility.rows[row_] = attached ? attached_mobility : 0;
        if (is_dead() && alive_at_impact_) block.life.rows[row_] = 0;
        motion_.position.set(row_, clamp_state(state.position));
        motion_.velocity.set(row_, clamp_state(state.velocity));
    }

private:
    /// Far from its pivot, a spinning infinite plane can accelerate a particle without bound.
    static Vec3 clamp_state(const Vec3& vector) {
        return glm::clamp(vector, -double{max_state_magnitude}, double{max_state_magnitude});
    }

    const StepMotion& motion_;
    size_t row_;
    bool alive_at_impact_ = true;
};

}  // namespace plume
