#pragma once

/// A tile is a brick of the air's cells. It holds `subdivide`³ bricks of the gas's voxels, and fills one `Column`.
/// `ActiveRegion` has tiles of another shape.

#include "geometry/volume/sparse_grid.h"
#include "sim/air/grid/grid_layout.h"

namespace plume::air {

static_assert(brick_voxels == block_capacity);

/// The tile's cells that are inside the grid.
inline CellBox tile_cells(const GridLayout& layout, const CellCoord& tile) {
    return {tile * brick_side, glm::min((tile + 1) * brick_side, layout.resolution()) - 1};
}

/// World positions, in the order of a `Brick`.
inline void tile_centres(const GridLayout& layout, const CellCoord& tile, Column3& positions) {
    const glm::vec3 first(layout.to_world(tile * brick_side));
    const auto cell_size = static_cast<float>(layout.cell_size());
    positions.set_uniform(false);
    for (int axis = 0; axis < 3; ++axis) {
        for (int offset = 0; offset < brick_voxels; ++offset)
            positions[axis].rows[offset] = first[axis] + cell_size * static_cast<float>(offset >> 3 * axis & 7);
    }
}

}  // namespace plume::air
