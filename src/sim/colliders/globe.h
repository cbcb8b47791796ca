#pragma once

#include "sim/colliders/face.h"

namespace plume {

/// A hollow sphere for exact sweeps and distance queries, which are defined as for `Face`.
struct Globe {
    Vec3 center;
    double radius;
    uint32_t collider;

    bool holds(const Vec3& point) const { return glm::distance(point, center) < radius; }
    double stop(const Sweep& sweep) const;
    Face::Gap gap(const Vec3& point, double limit = infinity) const;

    /// For a move between two points outside: a waypoint such that neither leg comes nearer to the sphere than its ends.
    /// Nothing if it starts inside, ends within the hit distance, or spans more than 60 degrees of arc.
    std::optional<Vec3> way_round(const Sweep& sweep) const;
};

}  // namespace plume
