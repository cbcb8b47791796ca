#pragma once

/// Smoke and fire on a sparse voxel grid. The simulation and VDB files both give a `Volume`, and the renderer and the
/// VDB writer take one.

#include <glm/mat4x4.hpp>
#include <memory>

#include "core/fields/instance_info.h"
#include "geometry/volume/sparse_grid.h"
#include "geometry/volume/volume_material.h"

namespace plume {

/// The channels of `Volume::voxels`. A grid has the first one, the first three, or all six.
struct VolumeChannel {
    enum : int {
        density,      ///< The extinction of smoke, per metre.
        temperature,  ///< In kelvin above the surroundings.
        flame,        ///< The fuel that is left in burning gas, from 1 at a source to 0 at the flame's edge.
        red,          ///< With the next two, the smoke's albedo, in place of the material's.
        green,
        blue,
    };
};

/// One volume at one instant. Copies share the grids.
struct Volume {
    std::shared_ptr<const SparseGrid> voxels;  ///< Never null.
    /// An affine map from voxel coordinates, which are integers at the voxels' centres, to metres.
    glm::dmat4 voxel_to_world{1.0};
    /// Three channels, in m/s along the world's axes. Null if the gas is at rest or its velocity is unknown.
    std::shared_ptr<const SparseGrid> velocity;
    glm::dmat4 velocity_to_world{1.0};  ///< As `voxel_to_world`, for `velocity`, which may be coarser.
    VolumeMaterial material;
    InstanceInfo instance;

    bool has_fire() const { return voxels->channels() > VolumeChannel::flame; }
    bool has_color() const { return voxels->channels() > VolumeChannel::blue; }
};

}  // namespace plume
