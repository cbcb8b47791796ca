#pragma once

#include <vector>

#include "core/vectors.h"

namespace plume {

/// A window on the endless grid of points `cell` apart that has one at the origin. The window follows the smoke, but
/// the points never move, so the light does not shimmer.
struct Lattice {
    double cell = 1;
    glm::ivec3 first{0};
    glm::ivec3 count{0};  ///< Its x is a multiple of the widest vector.

    /// The points round `bounds`, with a margin.
    static Lattice around(const Bounds& bounds, double cell);

    size_t points() const { return static_cast<size_t>(count.x) * count.y * count.z; }
    /// X runs fastest, then Z.
    glm::ivec3 strides() const { return {1, count.x * count.z, count.x}; }
    Vec3 origin() const { return Vec3(first) * cell; }
};

/// A number at each point of a lattice.
using Volume = std::vector<float>;

}  // namespace plume
