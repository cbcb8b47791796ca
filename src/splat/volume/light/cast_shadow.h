#pragma once

#include <optional>

#include "geometry/volume/volume.h"
#include "splat/volume/light/sweeps.h"

namespace plume {

/// A volume on a coarse `LightGrid`, which is the form in which smoke shadows the world, particles and other volumes.
class CastShadow {
public:
    /// Without a `sun`, only `density` is set.
    void update(const Volume& volume, BrickChannel extinction, const std::optional<Beam>& sun);

    /// The optical depth over one cell's length.
    GridVolume density() const { return {grid_, density_}; }
    GridVolume sun_optical_depth() const { return {grid_, sun_optical_depth_}; }

private:
    LightGrid grid_;
    ScalarVolume density_, sun_optical_depth_;
};

/// The grid of a volume's `CastShadow`.
LightGrid fit_shadow_grid(const Volume& volume);
/// From the extinction of 2 × 2 × 2 voxels to the optical depth that they add to a cell of that grid.
float deposit_scale(const Volume& volume, const LightGrid& grid);

/// Where a box of whole voxels lies in the world. `end` is one past its last voxel.
Bounds world_bounds(const Volume& volume, const glm::ivec3& first, const glm::ivec3& end);

}  // namespace plume
