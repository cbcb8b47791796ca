#pragma once

#include <span>
#include <vector>

#include "sim/colliders/face.h"

namespace plume {

/// Median split: moves the `lower_count` boxes with the lowest centres along the widest axis to the front, and returns
/// that axis. Ties are broken by index, so the partition does not depend on the standard library.
int split_boxes(const std::vector<Bounds>& boxes, std::span<uint32_t> members, size_t lower);

/// A balanced bounding volume hierarchy over axis-aligned boxes, with one box in each leaf.
class Bvh {
public:
    /// `boxes` must not be empty.
    explicit Bvh(const std::vector<Bounds>& boxes);

    const Bounds& bounds() const { return nodes_[0].bounds; }

    /// Calls `visit` with the index of each box within `radius` of `point`. `visit` may shrink `radius` to prune.
    template <class Visit>
    void visit_near(const Vec3& point, const double& radius, const Visit& visit) const {
        const auto meets = [&](const Bounds& box) {
            const Vec3 outside = glm::max(glm::max(box.low - point, point - box.high), 0.0);
            return glm::dot(outside, outside) <= radius * radius;
        };
        walk(
            meets, [&](const Node& node) { return point[node.axis] > node.split; }, visit);
    }

    /// Likewise for each box within `padding` of the segment, up to `max_fraction` of its length (the slab test).
    template <class Visit>
    void visit_along(const Sweep& sweep, double padding, const double& fraction, const Visit& visit) const {
        Vec3 pace;
        for (int axis = 0; axis < 3; ++axis) {
            const double move = sweep.to[axis] - sweep.from[axis];
            pace[axis] = std::abs(move) > 1e-100 ? 1 / move : 1e100;  // Infinity times zero would be NaN.
        }
        const Vec3 from_high = sweep.from + padding;
        const Vec3 from_low = sweep.from - padding;
        const auto meets = [&](const Bounds& box) {
            const Vec3 a = (box.low - from_high) * pace;
            const Vec3 b = (box.high - from_low) * pace;
            return std::max(largest(glm::min(a, b)), 0.0) <=
                   std::min(-largest(-glm::max(a, b)), std::min(fraction, 1.0));
        };
        walk(
            meets, [&](const Node& node) { return sweep.from[node.axis] > node.split; }, visit);
    }

private:
    struct Node {
        Bounds bounds;
        uint32_t first = 0;  ///< Of the first of two adjacent children, or in a leaf of its box.
        int axis = leaf;
        double split = 0;
    };
    static constexpr int leaf = -1;

    void build(size_t node, const std::vector<Bounds>& boxes, std::span<uint32_t> members);

    template <class Meets, class UpperFirst, class Visit>
    void walk(const Meets& meets, const UpperFirst& upper_first, const Visit& visit) const {
        std::array<uint32_t, 40> pending;  // The tree is balanced, so at most 32 deep.
        pending[0] = 0;
        for (size_t count = 1; count > 0;) {
            const Node& node = nodes_[pending[--count]];
            if (!meets(node.bounds)) continue;
            if (node.axis == leaf) {
                visit(node.first);
                continue;
            }
            const uint32_t sooner = upper_first(node) ? 1 : 0;
            pending[count++] = node.first + 1 - sooner;
            pending[count++] = node.first + sooner;
        }
    }

    std::vector<Node> nodes_;
};

}  // namespace plume
