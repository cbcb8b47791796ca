#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/vectors.h"

namespace plume {

/// Median split: moves the `lower_count` boxes with the lowest centres along the widest axis to the front, and returns
/// that axis. Ties are broken by index, so the partition does not depend on the standard library.
int partition_boxes(const std::vector<Bounds>& boxes, std::span<uint32_t> indices, size_t lower_count);

/// A balanced bounding volume hierarchy over axis-aligned boxes, with one box in each leaf.
class Bvh {
public:
    /// `boxes` must not be empty.
    explicit Bvh(const std::vector<Bounds>& boxes);

    const Bounds& bounds() const { return nodes_[0].bounds; }

    /// Calls `visit` with the index of each box within `radius` of `point`. `visit` may shrink `radius` to prune.
    template <class Visit>
    void visit_near(const Vec3& point, const double& radius, const Visit& visit) const {
        const auto overlaps = [&](const Bounds& box) {
            const Vec3 outside = glm::max(glm::max(box.min - point, point - box.max), 0.0);
            return glm::dot(outside, outside) <= radius * radius;
        };
        traverse(
            overlaps, [&](const Node& node) { return point[node.axis] > node.split; }, visit);
    }

    /// Likewise for each box within `padding` of the segment, up to `max_fraction` of its length (the slab test).
    template <class Visit>
    void visit_along(const Vec3& from, const Vec3& to, double padding, const double& max_fraction,
                     const Visit& visit) const {
        Vec3 inverse_delta;
        for (int axis = 0; axis < 3; ++axis) {
            const double delta = to[axis] - from[axis];
            inverse_delta[axis] = std::abs(delta) > 1e-100 ? 1 / delta : 1e100;  // Infinity times zero would be NaN.
        }
        const Vec3 from_high = from + padding;
        const Vec3 from_low = from - padding;
        const auto overlaps = [&](const Bounds& box) {
            const Vec3 a = (box.min - from_high) * inverse_delta;
            const Vec3 b = (box.max - from_low) * inverse_delta;
            return std::max(max_component(glm::min(a, b)), 0.0) <=
                   std::min(-max_component(-glm::max(a, b)), std::min(max_fraction, 1.0));
        };
        traverse(
            overlaps, [&](const Node& node) { return from[node.axis] > node.split; }, visit);
    }

private:
    struct Node {
        Bounds bounds;
        uint32_t index = 0;  ///< Of the first of two adjacent children, or in a leaf of its box.
        int axis = leaf;
        double split = 0;
    };
    static constexpr int leaf = -1;

    void build(size_t node, const std::vector<Bounds>& boxes, std::span<uint32_t> indices);

    template <class Overlaps, class UpperFirst, class Visit>
    void traverse(const Overlaps& overlaps, const UpperFirst& upper_first, const Visit& visit) const {
        std::array<uint32_t, 40> stack;  // The tree is balanced, so at most 32 deep.
        stack[0] = 0;
        for (size_t count = 1; count > 0;) {
            const Node& node = nodes_[stack[--count]];
            if (!overlaps(node.bounds)) continue;
            if (node.axis == leaf) {
                visit(node.index);
                continue;
            }
            const uint32_t near_child = upper_first(node) ? 1 : 0;
            stack[count++] = node.index + 1 - near_child;
            stack[count++] = node.index + near_child;
        }
    }

    std::vector<Node> nodes_;
};

}  // namespace plume
