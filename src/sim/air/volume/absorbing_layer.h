#pragma once

#include "sim/air/grid/mac_grid.h"
#include "sim/air/volume/gas_grid.h"

namespace plume::air {

/// Thins the gas ever faster towards each side of the box, so that it dissolves before a side can cut it off. Gas that
/// a wall shields from a side, as a floor does, is left alone.
class AbsorbingLayer {
public:
    /// The layer lies between `unfaded` and the sides of the grid.
    AbsorbingLayer(const MacGrid& grid, const GasGrid& gas, const Bounds& unfaded);

    /// Sets `absorption` to the fraction of the gas lost per metre travelled. Returns false if it is 0 all over.
    bool absorption_in(const glm::ivec3& brick, Brick& absorption) const;

private:
    struct Side {
        std::vector<float> absorption;  ///< For each voxel along the side's axis.
        /// For each line of cells along that axis, how many cells lie between the side and the first wall.
        std::vector<int> open_depths;
    };

    std::array<std::array<Side, 2>, 3> sides_;
    CellCoord cell_count_;
    int subdivide_;
};

}  // namespace plume::air
