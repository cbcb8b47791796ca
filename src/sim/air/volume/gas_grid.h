#pragma once

#include "geometry/volume/volume.h"
#include "sim/air/grid/grid_layout.h"

namespace plume::air {

/// Whether a `VolumeChannel` is the smoke's density or colour. These are conserved as the gas expands, unlike its
/// temperature and fuel.
constexpr bool is_smoke_channel(int channel) {
    return channel != VolumeChannel::temperature && channel != VolumeChannel::flame;
}

/// The fuel, temperature and smoke in a box of air, on a sparse grid that cuts each cell into `subdivide`³ voxels.
/// The channels are those of `VolumeChannel`, except that the colour is premultiplied by the density.
struct GasGrid : SparseGrid {
    int subdivide;
    double voxel_size;
    Vec3 origin;  ///< The centre of voxel (0, 0, 0).

    GasGrid(const GridLayout& cells, int voxels_per_cell, int channel_count)
        : SparseGrid(cells.resolution() * voxels_per_cell, channel_count),
          subdivide(voxels_per_cell),
          voxel_size(cells.cell_size() / voxels_per_cell),
          origin(cells.bounds().min + 0.5 * voxel_size) {}

    /// Between world space and voxel space, in which voxel centres have integer coordinates.
    Vec3 to_world(const Vec3& voxel) const { return origin + voxel * voxel_size; }
    Vec3 to_voxels(const Vec3& world_position) const { return (world_position - origin) / voxel_size; }

    bool has_fire() const { return channels() > VolumeChannel::flame; }
    bool has_color() const { return channels() > VolumeChannel::blue; }
};

}  // namespace plume::air
