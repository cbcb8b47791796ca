#pragma once

#include <span>

#include "geometry/bvh.h"
#include "sim/collide/broad_phase/grid.h"
#include "sim/collide/narrow_phase/collision_sphere.h"

namespace plume {

struct Collider;

/// Colliders of similar size, which share a grid and a BVH. One grid could not serve both a wide floor and a thin pipe.
struct ColliderGroup {
    ColliderGroup(std::vector<FacePacket> group_packets, double query_radius);

    std::vector<FacePacket> packets;  ///< Those of one collider are contiguous.
    Bvh bvh;
    BroadPhaseGrid grid;
};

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
    /// Keeps the separation from a face, a sphere or a packet if it is under `max_distance` and the smallest yet for
    /// its collider. Returns the distance that another primitive of that collider must beat.
    template <class Primitive>
    double insert(const Primitive& primitive, uint32_t collider, const Vec3& point, double max_distance);
    std::span<const Entry> entries() const { return {entries_.data(), count_}; }

private:
    std::array<Entry, capacity> entries_{};
    size_t count_ = 0;
};

/// The geometry of a set of colliders, with exact sweep and closest-point queries. There is one for the static
/// colliders, in world space, and one for each kinematic body, in its local frame.
class CollisionWorld {
public:
    /// Uses the `colliders` at `indices`. Queries that reach no further than `query_radius` are the quickest.
    CollisionWorld(const std::vector<Collider>& colliders, const std::vector<uint32_t>& indices, double query_radius);

    /// The contact offset: how far from a surface a particle is held on this move. It grows with the coordinates, so
    /// that rounding to floats shifts the particle by under a quarter of it.
    double skin(const Vec3& from, const Vec3& to) const {
        const double coordinate = max_component(glm::abs(from)) + std::min(max_component(glm::abs(to - from)), 1.0);
        return std::max(min_skin_, skin_per_metre * coordinate);
    }
    static constexpr double skin_per_metre = 0x1p-21;
    double min_skin() const { return min_skin_; }

    SweepHit first_hit(const Sweep& sweep) const;

    void find_closest(const Vec3& point, double max_distance, ClosestPoints& found) const;
    /// Moves a point that is behind a surface only by float rounding to the front. Other points are unchanged.
    Vec3 lift_to_front(const Vec3& point) const;

    const std::vector<Face>& infinite_planes() const { return infinite_planes_; }
    const std::vector<CollisionSphere>& spheres() const { return spheres_; }
    const std::vector<ColliderGroup>& groups() const { return groups_; }
    /// The faces of each collider, if there are so few in all that testing each is quicker than a search; else empty.
    const std::vector<std::vector<Face>>& brute_force_faces() const { return brute_force_faces_; }

private:
    std::vector<Face> infinite_planes_;
    std::vector<CollisionSphere> spheres_;
    std::vector<ColliderGroup> groups_;
    std::vector<std::vector<Face>> brute_force_faces_;
    double min_skin_ = 5e-5;
};

}  // namespace plume
