#pragma once

#include <algorithm>
#include <cmath>

#include "sim/collide/solver/point_mass.h"
#include "sim/step/state_limits.h"

namespace plume {

/// The `Block::mobility` of a particle that is stuck to a kinematic body. It stops integration as 0 does, and the sign
/// bit tells the two apart. The body is not stored, but found from the particle's position.
inline constexpr float attached_mobility = -0.0F;

/// In skins: no stuck particle is further than this from its rigid surface.
inline constexpr double max_stuck_distance = 32;

inline bool is_attached(const Block& block, size_t row) {
    return std::signbit(block.mobility.rows[row]);
}

/// A particle while the solver works on it: its state, its outcome, and where to write both back.
class CollidingParticle {
public:
    CollidingParticle(const StepMotion& motion, size_t row) : state(motion, row), motion_(motion), row_(row) {
        const std::vector<Column>& residual = motion.batch.block.residual;
        tracks_residual_ = !residual.empty() && residual[Residual::is_tracked][row] > 0;
        if (tracks_residual_) residual_ = {residual[0][row], residual[1][row], residual[2][row]};
    }

    PointMass state;
    Impact::Outcome outcome = Impact::Outcome::continues;
    bool attached = false;  ///< Whether it is stuck to a kinematic body.

    bool is_dead() const { return outcome == Impact::Outcome::killed || outcome == Impact::Outcome::crushed; }

    /// The position together with what rounding has left out of it (see `Residual`).
    Vec3 exact_position() const { return tracks_residual_ ? state.position + residual_ : state.position; }
    /// Puts `state` at the exact position, until the next `end_move`. The residual along `static_normal`, that of a
    /// static surface or else zero, is dropped: at rest it would add up, and the particle would sink and be lifted.
    void begin_move(const Vec3& static_normal) {
        if (tracks_residual_) state.position += residual_ - glm::dot(residual_, static_normal) * static_normal;
        residual_ = Vec3(0.0);
    }
    /// Ends a move at `rounded`, which is `exact` in floats.
    void end_move(const Vec3& exact, const Vec3& rounded) {
        state.position = rounded;
        // A runaway is clamped when it is stored, and may have overflowed.
        if (tracks_residual_) residual_ = clamp_state(rounded) == rounded ? exact - rounded : Vec3(0.0);
    }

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
        if (tracks_residual_) motion_.residual->set(row_, residual_);
    }

private:
    /// Far from its pivot, a spinning infinite plane can accelerate a particle without bound.
    static Vec3 clamp_state(const Vec3& vector) {
        return glm::clamp(vector, -double{max_state_magnitude}, double{max_state_magnitude});
    }

    const StepMotion& motion_;
    size_t row_;
    bool alive_at_impact_ = true;
    bool tracks_residual_ = false;
    Vec3 residual_{0.0};
};

}  // namespace plume
