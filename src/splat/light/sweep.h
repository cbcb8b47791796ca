/// Propagates directional light through the density grid, one slice at a time.

#pragma once

#include "splat/light/light_grid.h"

namespace plume {

/// A directional light that passes through the smoke.
struct Beam {
    Vec3 to_light;  ///< A unit vector.
    double density_scale = 1;
};

/// Which grid axis plays which part in a sweep: along a row, from row to row, and from slice to slice.
struct SweepAxes {
    int across, rows, slices;
};

/// Chosen so that light moves at most two cells sideways per slice. Rows along X are contiguous, and by far the
/// fastest.
inline SweepAxes sweep_axes_for(const Vec3& to_light) {
    const Vec3 magnitude = glm::abs(to_light);
    if (2 * magnitude.y >= glm::max(magnitude.x, magnitude.z)) return {0, 2, 1};
    return 2 * magnitude.z >= magnitude.x ? SweepAxes{0, 1, 2} : SweepAxes{2, 1, 0};
}

/// Sets `depth` to the optical depth between each grid point and the light.
void sweep_optical_depth(const LightGrid& grid, const ScalarVolume& density, const Beam& beam, ScalarVolume& depth);

/// Multiple scattering is approximated by scaling the extinction by this factor (Wrenninge, Kulla and Lundqvist 2013).
inline constexpr float scattered_extinction = 0.2F;

}  // namespace plume
