#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/attachment.h"
#include "geometry/bvh.h"
#include "geometry/triangle.h"

namespace plume {

/// A triangle mesh over an interval, in which each vertex moves in a straight line.
class SweptMesh {
public:
    struct Topology {
        std::vector<std::array<uint32_t, 3>> triangles;
        std::vector<uint32_t> colliders;  ///< For each triangle.
    };
    /// A place at an instant, which is a fraction of the interval.
    struct Waypoint {
        Vec3 position;
        double fraction;

        Waypoint towards(const Waypoint& other, double progress) const {
            return {glm::mix(position, other.position, progress), fraction + (other.fraction - fraction) * progress};
        }
    };
    /// A point that is fixed to one side of a triangle.
    struct Anchor {
        uint32_t triangle;
        Vec3 weights;  ///< Barycentric.
        double side;   ///< 1 for the front, -1 for the back.
    };
    struct Hit {
        Anchor anchor;
        double progress;  ///< From 0 to 1, along the sweep.
    };

    /// `tree` is over the same triangles in any pose, and is refitted. Without one, a new one is built.
    SweptMesh(std::shared_ptr<const Topology> topology, std::vector<Vec3> from, std::vector<Vec3> to,
              TimeRange interval, const Bvh* tree);

    const Bvh& tree() const { return *tree_; }
    /// Holds the mesh throughout the interval.
    const Bounds& bounds() const { return tree_->bounds(); }
    double seconds() const { return interval_.last - interval_.first; }
    double fraction_of(double time) const;
    size_t triangle_count() const { return topology_->triangles.size(); }
    Triangle triangle(size_t index, double fraction) const;

    /// The broad phase: false only if no triangle ever enters the box.
    bool may_touch(const Bounds& box) const;
    /// Continuous collision detection for a point that moves in a straight line. The two instants may be the same.
    std::optional<Hit> first_hit(const Waypoint& from, const Waypoint& to) const;
    /// On the side that faces the point.
    std::optional<Anchor> closest(const Waypoint& point, double max_distance) const;

    uint32_t collider_of(const Anchor& anchor) const { return topology_->colliders[anchor.triangle]; }
    Vec3 position_of(const Anchor& anchor, double fraction) const {
        return point_at(triangle(anchor.triangle, fraction), anchor.weights);
    }
    Vec3 normal_of(const Anchor& anchor, double fraction) const {
        return anchor.side * normalize_or(area_vector(triangle(anchor.triangle, fraction)), {0, 1, 0});
    }
    Vec3 velocity_of(const Anchor& anchor) const {
        return (position_of(anchor, 1) - position_of(anchor, 0)) / seconds();
    }

private:
    /// Cells along each side of the occupancy grid. A row along X is one word.
    static constexpr int grid_side = 64;

    template <class Visit>
    bool any_row_in(const Bounds& box, const Visit& visit) const;

    std::shared_ptr<const Topology> topology_;
    std::vector<Vec3> from_, to_;
    TimeRange interval_;
    std::optional<Bvh> tree_;
    double cells_per_metre_;
    std::vector<uint64_t> occupancy_;
};

}  // namespace plume
