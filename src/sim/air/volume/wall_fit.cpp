#include "sim/air/volume/wall_fit.h"

namespace plume::air {

WallFit::WallFit(const GridLayout& cells, const GasGrid& gas, std::span<const WallTriangle> walls) {
    constexpr double reach_cells = 2.5;
    constexpr float half_diagonal = 0.87F;
    if (gas.subdivide == 1 || walls.empty()) return;
    const std::vector<WallDistance> nearest = wall_distances(cells, walls, reach_cells);
    const auto wall_offset = [&](const glm::ivec3& voxel) {
        return Vec3(nearest[cells.index(voxel / gas.subdivide)].offset);
    };
    // Within a cell, the wall is taken to be the plane through its nearest point.
    const auto is_cut_off = [&](const glm::ivec3& voxel) {
        const Vec3 from_centre = (Vec3(voxel % gas.subdivide) + 0.5) / static_cast<double>(gas.subdivide) - 0.5;
        return glm::dot(wall_offset(voxel) + from_centre, wall_offset(voxel)) < 0;
    };
    const auto find_donor = [&](const glm::ivec3& voxel) {
        const Vec3 outward = -glm::normalize(wall_offset(voxel));
        for (int steps = 1; steps <= 2 * gas.subdivide; ++steps) {
            const glm::ivec3 donor(glm::round(Vec3(voxel) + outward * static_cast<double>(steps)));
            if (glm::clamp(donor, glm::ivec3(0), gas.resolution() - 1) != donor) return;
            if (glm::dot(wall_offset(donor), outward) > 0 && !is_cut_off(donor))
                return copies_.push_back({donor, voxel});
        }
    };
    cells.for_each_cell([&](const CellCoord& cell, size_t index) {
        if (nearest[index].distance > half_diagonal) return;
        const int side = gas.subdivide;
        for (int i = 0; i < side * side * side; ++i) {
            const glm::ivec3 voxel = cell * side + glm::ivec3(i % side, i / side % side, i / (side * side));
            if (is_cut_off(voxel)) find_donor(voxel);
        }
    });
}

void WallFit::apply(GasGrid& gas) const {
    for (const Copy& copy : copies_) {
        const int32_t from = gas.find(copy.from / brick_side);
        if (from == SparseGrid::no_brick && gas.find(copy.to / brick_side) == SparseGrid::no_brick) continue;
        const int32_t to = gas.find_or_add(copy.to / brick_side);
        for (int channel = 0; channel < gas.channels(); ++channel) {
            gas.brick(to, channel)[Brick::offset_of(copy.to)] =
                from == SparseGrid::no_brick ? 0 : gas.brick(from, channel)[Brick::offset_of(copy.from)];
        }
    }
}

}  // namespace plume::air
