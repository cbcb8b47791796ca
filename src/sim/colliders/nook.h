#pragma once

#include "sim/colliders/face.h"

namespace plume {

/// Up to three simultaneous contact constraints: one plane, a crease of two, or a corner of three.
struct Nook {
    static constexpr size_t capacity = 3;
    /// Lower bound on dot(v, normal) for each contact plane.
    using Rises = std::array<double, capacity>;

    std::array<HalfSpace, capacity> planes{};
    size_t count = 0;

    /// The vector nearest to `vector` that meets the bounds, for static planes. Zero if it is caught in a corner.
    Vec3 nearest_allowed(const Vec3& vector, const Rises& rises) const {
        if (count > 1) return nearest_among_several(vector, rises);
        const double lack = rises[0] - glm::dot(vector, planes[0].normal);
        return lack > 0 ? vector + lack * planes[0].normal : vector;
    }
    /// Likewise for planes that may be closing in. Nothing if they pinch the particle: they are so nearly face to face
    /// that it would have to shoot out at over ten times their speed.
    std::optional<Vec3> way_out(const Vec3& vector, const Rises& rises) const;

private:
    Vec3 nearest_among_several(const Vec3& vector, const Rises& rises) const;
    std::optional<Vec3> off_plane_or_crease(const Vec3& vector, const Rises& rises,
                                            double least_opposed_sine_squared) const;
};

}  // namespace plume
