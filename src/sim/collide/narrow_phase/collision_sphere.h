#pragma once

#include "sim/collide/narrow_phase/face.h"

namespace plume {

/// A hollow sphere for exact sweeps and distance queries, which are defined as for `Face`.
struct CollisionSphere {
    Vec3 center;
    double radius;
    uint32_t collider;

    bool contains(const Vec3& point) const { return glm::distance(point, center) < radius; }
    double time_of_impact(const Sweep& sweep) const;
    Face::Separation separation(const Vec3& point, double limit = infinity) const;

    /// For a move between two points outside: a waypoint such that neither leg comes nearer to the sphere than its
    /// ends. Nothing if it starts inside, ends within the hit distance, or spans more than 60 degrees of arc.
    std::optional<Vec3> detour_point(const Sweep& sweep) const;
};

}  // namespace plume
