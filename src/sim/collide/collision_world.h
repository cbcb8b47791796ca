#pragma once

#include <memory>
#include <span>

#include "sim/collide/broad_phase/row_set.h"
#include "sim/collide/collider_group.h"
#include "sim/collide/narrow_phase/collision_sphere.h"

namespace plume {

struct Collider;

/// The result of a sweep: a face, a sphere, or a miss.
struct SweepHit {
    const Face* face = nullptr;
    double fraction = infinity;
    const CollisionSphere* sphere = nullptr;

    explicit operator bool() const { return fraction < infinity; }
    const void* primitive() const { return sphere != nullptr ? static_cast<const void*>(sphere) : face; }
};

/// The separation of a point from each nearby collider. Beyond `capacity` colliders, it keeps the nearest.
class ClosestPoints {
public:
    struct Entry {
        uint32_t collider;
        Face::Separation separation;
    };

    static constexpr size_t capacity = 16;

    void clear() { count_ = 0; }
    /// At most once for each collider.
    void insert(uint32_t collider, const Face::Separation& separation);
    std::span<const Entry> entries() const { return {entries_.data(), count_}; }

private:
    std::array<Entry, capacity> entries_{};
    size_t count_ = 0;
};

/// The geometry of a set of colliders, with exact sweep and closest-point queries. There is one for the static
/// colliders, in world space, and one for each kinematic body, in its local frame.
class CollisionWorld {
public:
    /// A group that has colliders of this world. It may have others too, which queries skip.
    struct GroupView {
        std::shared_ptr<const ColliderGroup> group;
        const BroadPhaseGrid* grid;  ///< The group's grid that suits this world's queries.
        Bounds bounds;               ///< Of this world's colliders in the group.
    };

    /// Uses the `colliders` at `indices`, whose faces are in `groups`. `CollisionWorldCache` calls it.
    CollisionWorld(const std::vector<Collider>& colliders, std::span<const uint32_t> indices,
                   std::vector<GroupView> groups, double max_skin);
    CollisionWorld(const CollisionWorld&) = delete;
    CollisionWorld& operator=(const CollisionWorld&) = delete;

    /// Of all but the infinite planes.
    const Bounds& bounds() const { return bounds_; }

    /// The contact offset: how far from a surface a particle is held on this move. It grows with the coordinates, so
    /// that rounding to floats shifts the particle by under a quarter of it.
    double skin(const Vec3& from, const Vec3& to) const {
        const double coordinate = max_component(glm::abs(from)) + std::min(max_component(glm::abs(to - from)), 1.0);
        return std::max(min_skin_, skin_per_metre * coordinate);
    }
    /// The larger skin of a box's diagonal, taken from either end.
    double skin(const Bounds& box) const { return std::max(skin(box.min, box.max), skin(box.max, box.min)); }
    static constexpr double skin_per_metre = 0x1p-21;
    double min_skin() const { return min_skin_; }

    SweepHit first_hit(const Sweep& sweep) const;

    void find_closest(const Vec3& point, double max_distance, ClosestPoints& found) const;
    /// Moves a point that is behind a surface only by float rounding to the front. Other points are unchanged.
    Vec3 lift_to_front(const Vec3& point) const;

    /// Starts the cache misses of queries at `position(row)` for all the rows, so that they overlap.
    template <class Position>
    void prefetch(const RowSet& rows, const Position& position) const {
        constexpr size_t max_cached_packets = 16;
        for (const GroupView& view : groups_) {
            if (view.group->packets().size() <= max_cached_packets) continue;
            rows.for_each([&](size_t row) { view.group->grid().around(position(row)).prefetch(); });
        }
    }

    const std::vector<Face>& infinite_planes() const { return infinite_planes_; }
    const std::vector<CollisionSphere>& spheres() const { return spheres_; }
    const std::vector<GroupView>& groups() const { return groups_; }
    /// The faces of each collider, if there are so few in all that testing each is quicker than a search; else empty.
    const std::vector<std::span<const Face>>& brute_force_faces() const { return brute_force_faces_; }

private:
    void sweep_group(const ColliderGroup& group, const Sweep& sweep, SweepHit& hit) const;
    template <class Visit>
    void visit_spheres_near(const Vec3& point, double radius, const Visit& visit) const;
    template <class Visit>
    void visit_members_near(const GroupView& view, const Vec3& point, double radius, const Visit& visit) const;

    std::vector<Face> infinite_planes_;
    std::vector<CollisionSphere> spheres_;
    std::optional<Bvh> sphere_bvh_;  ///< If there are many.
    std::vector<GroupView> groups_;
    std::vector<std::span<const Face>> brute_force_faces_;
    std::vector<bool> included_;  ///< For each of the scene's colliders.
    Bounds bounds_;
    double min_skin_;
};

}  // namespace plume
