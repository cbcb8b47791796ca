/// Sweeps of light through a volume's bricks. Each runs on one thread, and sets its result in every voxel. `extinction`
/// is per metre, and `voxel_to_world` is the linear part of the volume's transform.

#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <numeric>

#include "splat/light/sweep.h"
#include "splat/volume/light/slices.h"

namespace plume {

/// What every sweep passes through.
struct SweptMedium {
    const SparseGrid& grid;  ///< Only its layout is used.
    glm::dmat3 voxel_to_world;
    BrickChannel extinction;
};

/// The axis along which the light moves fastest, but X only if it is clearly so.
inline int sweep_axis(const Vec3& to_light) {
    const Vec3 speed = glm::abs(to_light);
    if (speed.x > 1.2 * std::max(speed.y, speed.z)) return 0;
    return speed.y >= speed.z ? 1 : 2;
}

/// The optical depth between each voxel and a directional light.
void sweep_directional(const SweptMedium& medium, const Beam& beam, BrickChannel optical_depth);
/// As `sweep_optical_depth`, but a shadow stays sharp however far it falls.
void sweep_directional(const LightGrid& grid, const ScalarVolume& density, const Beam& beam, ScalarVolume& depth);

/// A light at a point. Smoke within `radius` of it casts no shadow, and a little beyond that only a faint one.
struct PointSweep {
    Vec3 position;  ///< In voxel coordinates.
    double radius;  ///< In metres.
    double density_scale;

    /// A voxel exactly at the light would be in no pyramid of the sweep.
    Vec3 nudged_position() const {
        const Vec3 nearest = glm::floor(position + 0.5);
        return glm::mix(position, nearest + 0.01, glm::lessThan(glm::abs(position - nearest), Vec3(0.01)));
    }
};
/// The optical depth between each voxel and the light. Shadows soften as they lengthen.
void sweep_from_point(const SweptMedium& medium, const PointSweep& light, BrickChannel optical_depth);

/// Half of the directions along which ambient light travels (discrete ordinates). Each leads from a voxel to a
/// neighbour, so rays need no interpolation. None lies along an axis, where its shadow would stand out as a streak.
struct Hemisphere {
    static constexpr size_t count = 8;
    /// Along U and V, for each slice. The first four lead to a voxel's corners, and the others to its edges.
    static constexpr std::array<glm::ivec2, count> steps{
        {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

    /// About the grid axis that is nearest to the vertical: light that travels down it, or up it.
    Hemisphere(const glm::dmat3& voxel_to_world, bool is_from_above);

    int axis = 1;
    int sign;  ///< Of the step along `axis`.
    std::array<Vec3, count> to_light;
    std::array<float, count> lengths;  ///< Of a step, in metres.
    std::array<float, count> weights;  ///< Fractions of the hemisphere's solid angle.

    float mean_length() const { return std::inner_product(weights.begin(), weights.end(), lengths.begin(), 0.F); }
    /// Across a cell of two voxels, in a mean direction.
    float half_cell_length() const { return lengths.front() + lengths.back(); }
};

/// Diffuse light falls to 1 / (1 + `linear` τ + `quadratic` τ²) behind an optical depth of τ.
struct DiffuseFalloff {
    float linear;
    float quadratic;
};
/// The fraction of a hemisphere's light that reaches each voxel.
void sweep_ambient(const SweptMedium& medium, const Hemisphere& hemisphere, const DiffuseFalloff& falloff,
                   BrickChannel visibility);

/// The mean transmittance from each voxel's boundary to the outside, over all directions.
void sweep_escape(const SweptMedium& medium, BrickChannel transmittance);

/// The glow of fire is swept on cells of 2 × 2 × 2 voxels.
inline constexpr int half_side = brick_side / 2;
inline constexpr int half_cells = half_side * half_side * half_side;

struct GlowSweep {
    BrickChannel source;  ///< The radiance of an opaque layer of each cell.
    /// Multiplies the extinction of cool smoke, to account for the light that it scatters onwards.
    float density_scale;
    double range;  ///< Light fades to 37% over this many metres, before single rays could be told apart.

    float fade_per_slice(const Hemisphere& hemisphere) const;
};
/// The mean radiance that reaches each cell from a hemisphere. All channels are at half resolution.
void sweep_glow(const SweptMedium& medium, const Hemisphere& hemisphere, const GlowSweep& glow, BrickChannel radiance);

}  // namespace plume
