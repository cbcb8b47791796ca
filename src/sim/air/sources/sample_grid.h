#pragma once

#include <algorithm>
#include <cmath>

#include "core/simd/column.h"
#include "geometry/rigid_motion.h"
#include "geometry/volume/sparse_grid.h"
#include "sim/air/grid/grid_layout.h"

namespace plume::air {

static_assert(brick_voxels == block_capacity, "a column holds one brick");

/// The points at which a source is sampled: the gas's voxels, or the centres or faces of the air's cells. They are
/// grouped in bricks, as a `SparseGrid`'s are.
struct SampleGrid {
    Vec3 origin{0.0};  ///< Point (0, 0, 0).
    double spacing = 1;
    glm::ivec3 resolution{0};
    int subdivide = 1;  ///< Points along the side of a cell.

    static SampleGrid of_voxels(const GridLayout& cells, int subdivide) {
        const double spacing = cells.cell_size() / subdivide;
        return {cells.bounds().min + 0.5 * spacing, spacing, cells.resolution() * subdivide, subdivide};
    }
    /// The cells' lower faces along `axis`.
    static SampleGrid of_faces(const GridLayout& cells, int axis) {
        SampleGrid sample_grid = of_voxels(cells, 1);
        sample_grid.origin[axis] -= 0.5 * sample_grid.spacing;
        return sample_grid;
    }

    bool operator==(const SampleGrid&) const = default;

    double cell_size() const { return spacing * subdivide; }
    Vec3 to_world(const Vec3& point) const { return origin + point * spacing; }
    Vec3 cell_center(const CellCoord& cell) const { return to_world(Vec3(cell * subdivide) + 0.5 * (subdivide - 1)); }
    Vec3 brick_center(const glm::ivec3& brick) const {
        return to_world(Vec3(brick * brick_side) + 0.5 * (brick_side - 1));
    }
    /// From a brick's centre to its furthest point.
    double brick_radius() const { return 0.5 * std::sqrt(3.0) * (brick_side - 1) * spacing; }

    /// Calls `visit(brick)` for each brick that has a point in `region`.
    template <class Visit>
    void for_each_brick_in(const Bounds& region, const Visit& visit) const {
        const Vec3 first = glm::max(glm::ceil((region.min - origin) / spacing), 0.0);
        const Vec3 last = glm::min(glm::floor((region.max - origin) / spacing), Vec3(resolution - 1));
        if (!glm::all(glm::lessThanEqual(first, last))) return;
        for_each_in(glm::ivec3(first) / brick_side, glm::ivec3(last) / brick_side, visit);
    }
    /// Calls `visit(cell)` for each cell that has a point in `brick`.
    template <class Visit>
    void for_each_cell_of(const glm::ivec3& brick, const Visit& visit) const {
        for_each_in(brick * brick_side / subdivide, last_point_of(brick) / subdivide, visit);
    }
    /// Calls `visit(offset)` for each point of `cell` in `brick`, with its offset in the brick.
    template <class Visit>
    void for_each_point_of(const glm::ivec3& brick, const CellCoord& cell, const Visit& visit) const {
        for_each_in(glm::max(cell * subdivide, brick * brick_side),
                    glm::min(cell * subdivide + (subdivide - 1), last_point_of(brick)),
                    [&](const glm::ivec3& point) { visit(Brick::offset_of(point)); });
    }
    /// Sets the values of a brick's points that lie beyond the resolution.
    void fill_outside(const glm::ivec3& brick, float value, float* values) const;
    /// A brick's points in the frame of `pose`, times `scale`.
    void local_points(const glm::ivec3& brick, const Pose& pose, double scale, Column3& points) const;

private:
    glm::ivec3 last_point_of(const glm::ivec3& brick) const {
        return glm::min((brick + 1) * brick_side, resolution) - 1;
    }

    template <class Visit>
    static void for_each_in(const glm::ivec3& low, const glm::ivec3& high, const Visit& visit) {
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) visit(glm::ivec3(x, y, z));
            }
        }
    }
};

}  // namespace plume::air
