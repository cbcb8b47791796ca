#pragma once

#include "sim/collide/narrow_phase/face.h"

namespace plume {

/// Up to three simultaneous contact constraints: one plane, a crease of two, or a corner of three.
struct ContactPlanes {
    static constexpr size_t capacity = 3;
    /// Lower bound on dot(v, normal) for each contact plane.
    using LowerBounds = std::array<double, capacity>;

    std::array<HalfSpace, capacity> planes{};
    size_t count = 0;

    /// The vector nearest to `vector` that meets the bounds, for static planes. Zero if it is caught in a corner.
    Vec3 project(const Vec3& vector, const LowerBounds& lower_bounds) const {
        if (count > 1) return project_on_static_planes(vector, lower_bounds);
        const double violation = lower_bounds[0] - glm::dot(vector, planes[0].normal);
        return violation > 0 ? vector + violation * planes[0].normal : vector;
    }
    /// Likewise for planes that may be closing in. Nothing if they pinch the particle: they are so nearly face to face
    /// that it would have to shoot out at over ten times their speed.
    std::optional<Vec3> project_moving(const Vec3& vector, const LowerBounds& lower_bounds) const;

private:
    Vec3 project_on_static_planes(const Vec3& vector, const LowerBounds& lower_bounds) const;
    std::optional<Vec3> project_on_plane_or_crease(const Vec3& vector, const LowerBounds& lower_bounds,
                                                   double min_opposed_sine_squared) const;
};

}  // namespace plume
