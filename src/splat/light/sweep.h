/// Propagates directional light through the density grid, one slice at a time.

#pragma once

#include "splat/light/light_grid.h"

namespace plume {

/// A directional light that passes through the smoke.
struct Beam {
    Vec3 to_light;  ///< A unit vector.
    double density_scale = 1;
};

/// Sets `depth` to the optical depth between each grid point and the light.
void sweep_optical_depth(const LightGrid& grid, const ScalarVolume& density, const Beam& beam, ScalarVolume& depth);

/// Multiple scattering is approximated by scaling the extinction by this factor (Wrenninge, Kulla and Lundqvist 2013).
inline constexpr float scattered_extinction = 0.2F;

}  // namespace plume
