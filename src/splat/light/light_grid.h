#pragma once

#include <span>
#include <vector>

#include "core/math/vectors.h"

namespace plume {

/// A voxel grid on which smoke is lit: a box cut from an infinite grid of points `cell_size` apart, with one at the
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

/// A view of a `ScalarVolume` with its grid.
struct GridVolume {
    LightGrid grid;
    const float* values;
    glm::vec3 low;   ///< The grid's first point.
    glm::vec3 high;  ///< Its last.

    GridVolume(const LightGrid& volume_grid, const ScalarVolume& volume)
        : grid(volume_grid),
          values(volume.data()),
          low(grid.origin()),
          high(grid.origin() + Vec3(grid.count - 1) * grid.cell_size) {}
};

/// The shadow that smoke casts from one directional light. The optical depth at a point is the sum over the volumes,
/// each read where the ray from the point to the light enters it.
struct BeamShadow {
    glm::vec3 to_light{1.0F};  ///< No component is 0, so a ray-box test can divide by it.
    glm::vec3 inverse_to_light{1.0F};
    std::vector<GridVolume> volumes;  ///< One for each cascade that has smoke, or for each volume.

    BeamShadow() = default;
    explicit BeamShadow(const Vec3& direction);
};

/// Volumes as they shade other things, with one grid for each.
struct VolumeShadows {
    std::span<const GridVolume> densities;  ///< The optical depth over one cell's length.
    std::span<const GridVolume> sun;        ///< The optical depth towards the sun. Empty if the sun is off.
};

}  // namespace plume
