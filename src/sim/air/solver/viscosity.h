#pragma once

#include "sim/air/grid/active_region.h"

namespace plume::air {

/// Diffuses the velocity by explicit steps, with free slip at walls. `diffusion_number` is the kinematic viscosity
/// times the time, over the square of the cell size. It matters only for cells under about a centimetre, and costs
/// nothing for larger ones. Overwrites `scratch`.
void apply_viscosity(const ActiveRegion& region, double diffusion_number, VectorField& velocity, VectorField& scratch);

}  // namespace plume::air
