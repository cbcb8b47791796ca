#pragma once

#include <span>

#include "sim/colliders/bvh.h"
#include "sim/colliders/globe.h"
#include "sim/colliders/guide.h"

namespace plume {

struct Collider;

/// Colliders of similar size, which share a grid and a BVH. One grid could not serve both a wide floor and a thin pipe.
struct Zone {
    Zone(std::vector<Patch> zone_patches, double wanted_reach);

    std::vector<Patch> patches;  ///< Those of one collider are contiguous.
    Bvh tree;
    Guide guide;
};

/// The result of a sweep: a face, a sphere, or a miss.
struct Hit {
    const Face* face = nullptr;
    double fraction = infinity;
    const Globe* globe = nullptr;

    explicit operator bool() const { return fraction < infinity; }
    const void* part() const { return globe != nullptr ? static_cast<const void*>(globe) : face; }
};

/// The separation of a point from each nearby collider. Beyond `capacity` colliders, it keeps the nearest.
class NearestPoints {
public:
    struct Entry {
        uint32_t collider;
        Face::Gap gap;
    };

    static constexpr size_t capacity = 16;

    void clear() { count_ = 0; }
    /// Keeps the separation from a face, a sphere or a packet if it is under `max_distance` and the smallest yet for its
    /// collider. Returns the distance that another primitive of that collider must beat.
    template <class Part>
    double offer(const Part& part, uint32_t collider, const Vec3& point, double reach);
    std::span<const Entry> entries() const { return {entries_.data(), count_}; }

private:
    std::array<Entry, capacity> entries_{};
    size_t count_ = 0;
};

/// The geometry of a set of colliders, with exact sweep and closest-point queries. There is one for the static
/// colliders, in world space, and one for each kinematic body, in its local frame.
class Scenery {
public:
    /// Uses the `colliders` at `indices`. Queries that reach no further than `query_radius` are the quickest.
    Scenery(const std::vector<Collider>& colliders, const std::vector<uint32_t>& members, double wanted_reach);

    /// The contact offset: how far from a surface a particle is held on this move. It grows with the coordinates, so
    /// that rounding to floats shifts the particle by under a quarter of it.
    double skin(const Vec3& from, const Vec3& to) const {
        const double coordinate = largest(glm::abs(from)) + std::min(largest(glm::abs(to - from)), 1.0);
        return std::max(least_skin_, skin_per_metre * coordinate);
    }
    static constexpr double skin_per_metre = 0x1p-21;
    double least_skin() const { return least_skin_; }

    Hit first_hit(const Sweep& sweep) const;

    void find_nearest(const Vec3& point, double reach, NearestPoints& found) const;
    /// Moves a point that is behind a surface only by float rounding to the front. Other points are unchanged.
    Vec3 lifted(const Vec3& point) const;

    const std::vector<Face>& endless_planes() const { return endless_planes_; }
    const std::vector<Globe>& globes() const { return globes_; }
    const std::vector<Zone>& zones() const { return zones_; }
    /// The faces of each collider, if there are so few in all that testing each is quicker than a search; else empty.
    const std::vector<std::vector<Face>>& simple_surfaces() const { return simple_surfaces_; }

private:
    std::vector<Face> endless_planes_;
    std::vector<Globe> globes_;
    std::vector<Zone> zones_;
    std::vector<std::vector<Face>> simple_surfaces_;
    double least_skin_ = 5e-5;
};

}  // namespace plume
