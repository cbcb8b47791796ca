#include "geometry/bvh.h"

#include <numeric>
#include <utility>

namespace plume {

int partition_boxes(const std::vector<Bounds>& boxes, std::span<uint32_t> indices, size_t lower_count) {
    Bounds centers;
    for (const uint32_t box : indices) centers.grow(boxes[box].center());
    const Vec3 extent = centers.size();
    const int axis = extent.x == max_component(extent) ? 0 : extent.y == max_component(extent) ? 1 : 2;
    const auto sort_key = [&](uint32_t box) { return std::pair(boxes[box].center()[axis], box); };
    std::ranges::nth_element(indices, indices.begin() + static_cast<ptrdiff_t>(lower_count), {}, sort_key);
    return axis;
}

Bvh::Bvh(const std::vector<Bounds>& boxes) : nodes_(1) {
    std::vector<uint32_t> indices(boxes.size());
    std::iota(indices.begin(), indices.end(), 0);
    build(0, boxes, indices);
}

void Bvh::build(size_t node, const std::vector<Bounds>& boxes, std::span<uint32_t> indices) {
    if (indices.size() == 1) {
        nodes_[node] = {boxes[indices[0]], indices[0]};
        return;
    }
    const size_t half = indices.size() / 2;
    const int axis = partition_boxes(boxes, indices, half);
    const size_t first_child = nodes_.size();
    nodes_[node] = {{}, static_cast<uint32_t>(first_child), axis, boxes[indices[half]].center()[axis]};
    nodes_.resize(first_child + 2);
    build(first_child, boxes, indices.first(half));
    build(first_child + 1, boxes, indices.subspan(half));
    for (const size_t child : {first_child, first_child + 1}) nodes_[node].bounds.grow(nodes_[child].bounds);
}

}  // namespace plume
