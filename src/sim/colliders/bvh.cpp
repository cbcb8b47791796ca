#include "sim/colliders/bvh.h"

#include <numeric>
#include <span>
#include <utility>

namespace plume {

namespace {
/// A face's plane turns most queries away sooner than a box does.
constexpr size_t leaf_size = 6;
}  // namespace

Bvh::Bvh(const std::vector<Face>& faces) : nodes_(1), order_(faces.size()) {
    std::vector<Bounds> boxes(faces.size());
    std::ranges::transform(faces, boxes.begin(), &Face::bounds);
    std::iota(order_.begin(), order_.end(), 0);
    build(0, 0, faces.size(), boxes);
}

void Bvh::build(size_t node, size_t first, size_t end, const std::vector<Bounds>& boxes) {
    const std::span<uint32_t> members = std::span(order_).subspan(first, end - first);
    Bounds bounds;
    Bounds centers;
    for (const uint32_t face : members) {
        bounds.grow(boxes[face]);
        centers.grow(boxes[face].center());
    }
    if (members.size() <= leaf_size) {
        std::ranges::sort(members);
        nodes_[node] = {bounds, static_cast<uint32_t>(first), static_cast<uint16_t>(members.size())};
        return;
    }

    const Vec3 spread = centers.size();
    const uint16_t axis = spread.x == largest(spread) ? 0 : spread.y == largest(spread) ? 1 : 2;
    const auto rank = [&](uint32_t face) { return std::pair(boxes[face].center()[axis], face); };
    const size_t half = members.size() / 2;
    std::ranges::nth_element(members, members.begin() + static_cast<ptrdiff_t>(half), {}, rank);

    const size_t children = nodes_.size();
    nodes_[node] = {bounds, static_cast<uint32_t>(children), 0, axis, rank(members[half]).first};
    nodes_.resize(children + 2);
    build(children, first, first + half, boxes);
    build(children + 1, first + half, end, boxes);
}

}  // namespace plume
