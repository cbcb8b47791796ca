#pragma once

/// Keeps particles within what floats can hold: no overflow, no subnormals, and no motion lost to rounding.

#include "sim/clock.h"
#include "sim/particles/block.h"

namespace plume {

/// The limit on each coordinate of a position, in metres, and of a velocity, in m/s.
inline constexpr float max_state_magnitude = 1e9F;

/// Flushes tiny velocities to 0, since subnormal numbers are slow, and clamps runaway particles short of infinity.
/// Returns false if `track_residuals` would do nothing.
bool clamp_state(Block& block, Clock clock);

/// Whether a position, a velocity or a trail point is beyond `max_state_magnitude`.
bool exceeds_max_state(const Block& block);
/// Clamps all of those, and changes nothing else.
void clamp_to_max_state(Block& block);

/// Starts compensated (Kahan) summation for the particles that move so slowly, so far from the origin, that rounding
/// their positions to floats would lose part of each step.
void track_residuals(Block& block, Clock clock);

}  // namespace plume
