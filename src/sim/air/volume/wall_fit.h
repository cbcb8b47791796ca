#pragma once

#include "sim/air/grid/walls.h"
#include "sim/air/volume/gas_grid.h"

namespace plume::air {

/// The gas is walled in by whole cells, so its edge along a wall is a staircase. For drawing, this gives each voxel
/// that a wall parts from its cell's centre the value of the nearest voxel that belongs on its own side.
class WallFit {
public:
    WallFit(const GridLayout& cells, const GasGrid& gas, std::span<const WallTriangle> walls);

    void apply(GasGrid& gas) const;

private:
    struct Copy {
        glm::ivec3 from, to;
    };
    std::vector<Copy> copies_;  ///< No voxel is in both a `from` and a `to`.
};

}  // namespace plume::air
