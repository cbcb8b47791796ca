#include "sim/colliders/bvh.h"

#include <numeric>
#include <utility>

namespace plume {

int split_boxes(const std::vector<Bounds>& boxes, std::span<uint32_t> members, size_t lower) {
    Bounds centers;
    for (const uint32_t box : members) centers.grow(boxes[box].center());
    const Vec3 spread = centers.size();
    const int axis = spread.x == largest(spread) ? 0 : spread.y == largest(spread) ? 1 : 2;
    const auto rank = [&](uint32_t box) { return std::pair(boxes[box].center()[axis], box); };
    std::ranges::nth_element(members, members.begin() + static_cast<ptrdiff_t>(lower), {}, rank);
    return axis;
}

Bvh::Bvh(const std::vector<Bounds>& boxes) : nodes_(1) {
    std::vector<uint32_t> members(boxes.size());
    std::iota(members.begin(), members.end(), 0);
    build(0, boxes, members);
}

void Bvh::build(size_t node, const std::vector<Bounds>& boxes, std::span<uint32_t> members) {
    if (members.size() == 1) {
        nodes_[node] = {boxes[members[0]], members[0]};
        return;
    }
    const size_t half = members.size() / 2;
    const int axis = split_boxes(boxes, members, half);
    const size_t lower = nodes_.size();
    nodes_[node] = {{}, static_cast<uint32_t>(lower), axis, boxes[members[half]].center()[axis]};
    nodes_.resize(lower + 2);
    build(lower, boxes, members.first(half));
    build(lower + 1, boxes, members.subspan(half));
    for (const size_t child : {lower, lower + 1}) nodes_[node].bounds.grow(nodes_[child].bounds);
}

}  // namespace plume
