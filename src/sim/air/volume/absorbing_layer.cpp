#include "sim/air/volume/absorbing_layer.h"

#include <algorithm>
#include <utility>

namespace plume::air {
namespace {

/// Per width of the layer, at a fraction of the way through it. It is unbounded, so that no gas gets through.
double absorption_at(double depth) {
    return depth > 0 ? 5 * depth * depth / std::max(1 - depth, 1e-3) : 0;
}

int open_depth(const MacGrid& grid, CellCoord cell, int axis, bool is_upper) {
    const int count = grid.resolution()[axis];
    for (int depth = 0; depth < count; ++depth) {
        cell[axis] = is_upper ? count - depth : depth;
        if (grid.has(grid.index(cell), flag::closed_face(axis))) return depth;
    }
    return count;
}

}  // namespace

AbsorbingLayer::AbsorbingLayer(const MacGrid& grid, const GasGrid& gas, const Bounds& unfaded)
    : cell_count_(grid.resolution()), subdivide_(gas.subdivide) {
    const Bounds box = grid.bounds();
    for (int axis = 0; axis < 3; ++axis) {
        for (const bool is_upper : {false, true}) {
            Side& side = sides_[axis][is_upper];
            const double inner = (is_upper ? unfaded.max : unfaded.min)[axis];
            const double width = (is_upper ? box.max : box.min)[axis] - inner;
            side.absorption.resize(static_cast<size_t>(gas.brick_resolution()[axis]) * brick_side);
            for (int voxel = 0; voxel < gas.resolution()[axis]; ++voxel) {
                const double depth = (gas.to_world(Vec3(voxel))[axis] - inner) / width;
                side.absorption[voxel] = static_cast<float>(absorption_at(depth) / std::abs(width));
            }
            const int u_axis = (axis + 1) % 3;
            const int v_axis = (axis + 2) % 3;
            CellCoord cell(0);
            for (cell[v_axis] = 0; cell[v_axis] < cell_count_[v_axis]; ++cell[v_axis]) {
                for (cell[u_axis] = 0; cell[u_axis] < cell_count_[u_axis]; ++cell[u_axis])
                    side.open_depths.push_back(open_depth(grid, cell, axis, is_upper));
            }
        }
    }
}

bool AbsorbingLayer::absorption_in(const glm::ivec3& brick, Brick& absorption) const {
    const glm::ivec3 first = brick * brick_side;
    std::array<CellCoord, brick_side> cells;  // of the voxels along the brick's diagonal
    for (int i = 0; i < brick_side; ++i) cells[i] = glm::min((first + i) / subdivide_, cell_count_ - 1);
    bool absorbs = false;
    for (int axis = 0; axis < 3; ++axis) {
        const int u_axis = (axis + 1) % 3;
        const int v_axis = (axis + 2) % 3;
        for (const bool is_upper : {false, true}) {
            const Side& side = sides_[axis][is_upper];
            for (int along = 0; along < brick_side; ++along) {
                const float rate = side.absorption[first[axis] + along];
                if (rate == 0) continue;
                if (!std::exchange(absorbs, true)) absorption.fill(0);
                const int depth = is_upper ? cell_count_[axis] - 1 - cells[along][axis] : cells[along][axis];
                for (int v = 0; v < brick_side; ++v) {
                    const int* depths = &side.open_depths[static_cast<size_t>(cells[v][v_axis]) * cell_count_[u_axis]];
                    float* line = &absorption[along << 3 * axis | v << 3 * v_axis];
                    for (int u = 0; u < brick_side; ++u)
                        line[u << 3 * u_axis] += depth < depths[cells[u][u_axis]] ? rate : 0;
                }
            }
        }
    }
    return absorbs;
}

}  // namespace plume::air
