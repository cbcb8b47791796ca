#pragma once

#include "sim/forces/air.h"

namespace plume {
struct SimulationSetup;
}

namespace plume::air {

/// Viscosity keeps the flames of a source that is narrower than this, in metres, smooth and steady.
inline constexpr double laminar_width = 0.05;

/// The width in metres that sets the scale of a source's fire, and at least two cells. It is the diameter of a circle
/// with the area that the source covers from above, or for a curve or an upright sheet what burns like it.
double source_width(const AirSource& source, double cell);

/// Bounds on all that a source ever covers. For one with `particles` they hold only where those are born, and are empty
/// if that is not known.
Bounds source_bounds(const SimulationSetup& setup, const AirSource& source);

}  // namespace plume::air
