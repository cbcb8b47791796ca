#pragma once

#include <vector>

#include "core/math/vectors.h"

namespace plume {

/// The voxel grid on which smoke is lit: a box cut from an infinite grid of points `cell_size` apart, with one at the
/// world's origin. The box follows the smoke, but the points never move, so the light does not shimmer.
struct LightGrid {
    double cell_size = 1;
    glm::ivec3 first{0};  ///< The coordinates of its lowest point, in cells.
    glm::ivec3 count{0};  ///< Points along each axis. X is a multiple of the widest SIMD vector.

    /// The grid that covers `bounds`, with a margin.
    static LightGrid around(const Bounds& bounds, double cell_size);

    size_t point_count() const { return static_cast<size_t>(count.x) * count.y * count.z; }
    /// X varies fastest, then Z, then Y.
    glm::ivec3 strides() const { return {1, count.x * count.z, count.x}; }
    Vec3 origin() const { return Vec3(first) * cell_size; }
};

/// One value for each point of a `LightGrid`.
using ScalarVolume = std::vector<float>;

}  // namespace plume
