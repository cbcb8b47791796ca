#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/vectors.h"

namespace plume {

/// The centre of an item's box, with the item's index.
struct Centroid {
    Vec3 position;
    uint32_t index;
};

/// Median split: moves the `lower_count` centroids that lie lowest along the widest axis to the front, and returns that
/// axis. Ties are broken by index, so the partition does not depend on the standard library.
int partition_centroids(std::span<Centroid> centroids, size_t lower_count);

/// 0 for a point inside the box.
inline double squared_distance_to(const Bounds& box, const Vec3& point) {
    // x + |x| in place of max(x, 0), which GCC would turn into an unpredictable branch.
    const Vec3 gap = glm::max(box.min - point, point - box.max);
    const Vec3 twice_outside = gap + Vec3(std::abs(gap.x), std::abs(gap.y), std::abs(gap.z));
    return 0.25 * glm::dot(twice_outside, twice_outside);
}

inline bool boxes_overlap(const Bounds& a, const Bounds& b) {
    return max_component(glm::max(a.min - b.max, b.min - a.max)) <= 0;
}

/// A balanced bounding volume hierarchy over axis-aligned boxes, with one box in each leaf.
class Bvh {
public:
    /// `boxes` must not be empty.
    explicit Bvh(const std::vector<Bounds>& boxes);

    /// Keeps the tree, and takes new boxes for the same items. Searches stay exact, but slow down as items mingle.
    void refit(const std::vector<Bounds>& boxes);

    const Bounds& bounds() const { return nodes_[0].bounds; }

    /// Calls `visit` with the index of each box within `radius` of `point`, nearer subtrees first. `visit` may shrink
    /// `radius` to prune.
    template <class Visit>
    void visit_near(const Vec3& point, const double& radius, const Visit& visit) const {
        struct Entry {
            uint32_t node;
            double distance_squared;
        };
        const auto entry_of = [&](uint32_t node) {
            return Entry{node, squared_distance_to(nodes_[node].bounds, point)};
        };
        std::array<Entry, stack_size> stack;
        stack[0] = entry_of(0);
        for (size_t count = 1; count > 0;) {
            for (Entry entry = stack[--count]; entry.distance_squared <= radius * radius;) {
                const Node& node = nodes_[entry.node];
                if (node.axis == leaf) {
                    visit(node.index);
                    break;
                }
                const std::array children{entry_of(node.index), entry_of(node.index + 1)};
                const size_t near_child = children[1].distance_squared < children[0].distance_squared ? 1 : 0;
                stack[count++] = children[1 - near_child];
                entry = children[near_child];
            }
        }
    }

    /// Likewise for each box that, grown by `padding`, the segment hits within `max_fraction` of its length (the slab
    /// test).
    template <class Visit>
    void visit_along(const Vec3& from, const Vec3& to, double padding, const double& max_fraction,
                     const Visit& visit) const {
        Vec3 inverse_delta;
        for (int axis = 0; axis < 3; ++axis) {
            const double delta = to[axis] - from[axis];
            inverse_delta[axis] = std::abs(delta) > 1e-100 ? 1 / delta : 1e100;  // Infinity times zero would be NaN.
        }
        const Vec3 from_high = from + padding;  // Moving the origin is the same as growing each box.
        const Vec3 from_low = from - padding;
        const auto overlaps = [&](const Bounds& box) {
            const Vec3 a = (box.min - from_high) * inverse_delta;
            const Vec3 b = (box.max - from_low) * inverse_delta;
            return std::max(max_component(glm::min(a, b)), 0.0) <=
                   std::min(-max_component(-glm::max(a, b)), std::min(max_fraction, 1.0));
        };
        std::array<uint32_t, stack_size> stack;
        stack[0] = 0;
        for (size_t count = 1; count > 0;) {
            const Node& node = nodes_[stack[--count]];
            if (!overlaps(node.bounds)) continue;
            if (node.axis == leaf) {
                visit(node.index);
                continue;
            }
            const uint32_t near_child = from[node.axis] > node.split ? 1 : 0;
            stack[count++] = node.index + 1 - near_child;
            stack[count++] = node.index + near_child;
        }
    }

    /// Calls `visit` with the index of each box that overlaps `box`. For a short segment this beats the slab test: it
    /// goes breadth first and without branches, so the processor can work on several nodes at once.
    template <class Visit>
    void visit_overlapping(const Bounds& box, const Visit& visit) const {
        static thread_local std::vector<uint32_t> queue;
        if (queue.size() <= nodes_.size()) queue.resize(nodes_.size() + 1);
        uint32_t* const entries = queue.data();
        entries[0] = 0;
        size_t count = 1;
        for (size_t next = 0; next < count; ++next) {
            const Node& node = nodes_[entries[next]];
            if (node.axis == leaf) {
                visit(node.index);
                continue;
            }
            for (const uint32_t child : {node.index, node.index + 1}) {
                entries[count] = child;
                count += boxes_overlap(nodes_[child].bounds, box) ? 1 : 0;
            }
        }
    }

private:
    struct Node {
        Bounds bounds;
        uint32_t index = 0;  ///< The first of two adjacent children; in a leaf, the box's index.
        int axis = leaf;
        double split = 0;
    };
    static constexpr int leaf = -1;
    /// The tree is balanced, so at most 32 deep.
    static constexpr size_t stack_size = 40;

    void build(size_t node, const std::vector<Bounds>& boxes, std::span<Centroid> centroids);

    std::vector<Node> nodes_;
};

}  // namespace plume
