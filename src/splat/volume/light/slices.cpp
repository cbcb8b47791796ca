#include "splat/volume/light/slices.h"

#include <cmath>
#include <glm/ext/vector_uint3_sized.hpp>
#include <utility>

namespace plume {

VoxelBox box_round_bricks(const SparseGrid& grid) {
    glm::ivec3 low = grid.brick_coord(0);
    glm::ivec3 high = low;
    for (size_t brick = 0; brick < grid.brick_count(); ++brick) {
        low = glm::min(low, grid.brick_coord(brick));
        high = glm::max(high, grid.brick_coord(brick));
    }
    return {low * brick_side, (high + 1 - low) * brick_side};
}

RayBundle::RayBundle(const glm::ivec3& size, const Vec2& slope, float entering_value)
    : size_(size), pitch_(size.x + PaddedImage::margin_columns), entering_value_(entering_value) {
    // The origin slides against the rays.
    const auto travel = [&](double cells_per_slice, double sign) {
        return static_cast<ptrdiff_t>(std::max(sign * cells_per_slice, 0.0) * size.z) + 2 * margin + 2;
    };
    origin_ = travel(slope.x, 1) + travel(slope.y, 1) * pitch_;
    values_.assign(origin_ + travel(slope.x, -1) + (size.y + travel(slope.y, -1)) * pitch_, entering_value);
}

void RayBundle::advance(const glm::ivec2& step) {
    origin_ -= step.x + step.y * pitch_;
    // Rows that enter are untouched, but columns that enter wrap round from the other side.
    const int first = step.x > 0 ? -margin : size_.x + margin + step.x;
    for (int u = first; u < first + std::abs(step.x); ++u) {
        for (int v = -margin; v < size_.y + margin; ++v) *at(u, v) = entering_value_;
    }
}

void RayBundle::scale(float factor) {
    for (float* value = at(0, 0); value != at(0, size_.y); ++value) *value = *value > 1e-20F ? *value * factor : 0;
}

Slices::Slices(const SparseGrid& grid, int axis, int side)
    : axes_(slice_axes(axis)), side_(side), order_(grid.brick_count()) {
    const VoxelBox box = box_round_bricks(grid);
    const glm::ivec3 lowest = to_slice_space(box.low / brick_side, axes_);
    const glm::ivec3 count = to_slice_space(box.size / brick_side, axes_);
    low_ = lowest * side;
    size_ = count * side;
    const auto coord_of = [&](size_t brick) { return to_slice_space(grid.brick_coord(brick), axes_) - lowest; };

    std::vector<std::pair<uint64_t, uint32_t>> keys(order_.size());
    const glm::u64vec3 extent(count);
    for (uint32_t index = 0; index < keys.size(); ++index) {
        const glm::u64vec3 coord(coord_of(index));
        keys[index] = {coord.x + extent.x * (coord.y + extent.y * coord.z), index};
    }
    std::ranges::sort(keys, {}, &std::pair<uint64_t, uint32_t>::first);
    std::ranges::transform(keys, order_.begin(), &std::pair<uint64_t, uint32_t>::second);
    layers_.resize(count.z);
    for (size_t rank = 0; rank < order_.size(); ++rank) {
        const glm::ivec3 coord = coord_of(order_[rank]);
        std::vector<Run>& runs = layers_[coord.z];
        if (runs.empty() || runs.back().v != coord.y * side || runs.back().u + runs.back().width != coord.x * side)
            runs.push_back({coord.x * side, coord.y * side, 0, rank, 0});
        runs.back().width += side;
        ++runs.back().count;
    }
}

}  // namespace plume
