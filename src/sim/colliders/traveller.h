#pragma once

#include <algorithm>
#include <cmath>

#include "sim/colliders/body.h"
#include "sim/motion.h"

namespace plume {

/// The `Block::mobility` of a particle that is stuck to a kinematic body. It stops integration as 0 does, and the sign
/// bit tells the two apart. The body is not stored, but found from the particle's position.
inline constexpr float riding_mobility = -0.0F;

inline bool is_riding(const Block& block, size_t row) {
    return std::signbit(block.mobility.rows[row]);
}

/// A particle while the solver works on it: its state, its outcome, and where to write both back.
class Traveller {
public:
    Traveller(const Flight& flight, size_t row) : body(flight, row), flight_(flight), row_(row) {}

    Body body;
    Impact::Outcome outcome = Impact::Outcome::goes_on;
    bool rides = false;  ///< Whether it is stuck to a kinematic body.

    bool is_dead() const { return outcome == Impact::Outcome::killed || outcome == Impact::Outcome::crushed; }

    /// Sets the outcome and records an impact, `seconds` after the particle began to move in this step. Nothing is
    /// recorded if its life had run out by then.
    void report(double seconds, const Vec3& place, const Vec3& normal, Impact::Outcome result) {
        outcome = result;
        in_time_ = flight_.batch.age[row_] + seconds < flight_.batch.block.life[row_];
        if (!in_time_) return;
        flight_.impacts.push_back({static_cast<uint32_t>(row_),
                                   std::clamp(static_cast<float>(seconds), 0.0F, std::abs(flight_.span[row_])),
                                   bounded(place), normal, bounded(body.velocity), result});
    }

    /// Writes the state and the outcome back as the end of the step.
    void store(Block& block) const {
        if (outcome == Impact::Outcome::stuck) block.mobility.rows[row_] = rides ? riding_mobility : 0;
        if (is_dead() && in_time_) block.life.rows[row_] = 0;
        flight_.position.set(row_, bounded(body.position));
        flight_.velocity.set(row_, bounded(body.velocity));
    }

private:
    /// Far from its pivot, a spinning infinite plane can accelerate a particle without bound.
    static Vec3 bounded(const Vec3& vector) { return glm::clamp(vector, -double{state_bound}, double{state_bound}); }

    const Flight& flight_;
    size_t row_;
    bool in_time_ = true;
};

}  // namespace plume
