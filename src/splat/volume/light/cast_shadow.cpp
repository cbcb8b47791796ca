#include "splat/volume/light/cast_shadow.h"

#include "splat/volume/light/brick_buffer.h"

namespace plume {
namespace {

/// Cells are two voxels wide, until the grid would have more points than this, in all or along a side.
constexpr double max_shadow_points = 500'000;
constexpr double max_shadow_side = 200;

void deposit_trilinear(const glm::vec3& position, float amount, const glm::ivec3& strides, float* points) {
    const glm::ivec3 low(position);
    const glm::vec3 fraction = position - glm::vec3(low);
    float* corner = points + low.x + ptrdiff_t{low.y} * strides.y + ptrdiff_t{low.z} * strides.z;
    const auto deposit_edge = [&](int offset, float weight) {
        corner[offset] += weight - weight * fraction.x;
        corner[offset + 1] += weight * fraction.x;
    };
    const float upper = amount * fraction.y;
    const float lower = amount - upper;
    deposit_edge(0, lower - lower * fraction.z);
    deposit_edge(strides.z, lower * fraction.z);
    deposit_edge(strides.y, upper - upper * fraction.z);
    deposit_edge(strides.y + strides.z, upper * fraction.z);
}

}  // namespace

Bounds world_bounds(const Volume& volume, const glm::ivec3& first, const glm::ivec3& end) {
    Bounds bounds;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 voxel = glm::mix(Vec3(first), Vec3(end), glm::bvec3(corner & 1, corner & 2, corner & 4)) - 0.5;
        bounds.grow(Vec3(volume.voxel_to_world * glm::dvec4(voxel, 1)));
    }
    return bounds;
}

LightGrid fit_shadow_grid(const Volume& volume) {
    const auto [low, size_in_voxels] = box_round_bricks(*volume.voxels);
    const Bounds bounds = world_bounds(volume, low, low + size_in_voxels);
    const glm::dmat3 axes(volume.voxel_to_world);
    const double longest_side = max_component({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    const Vec3 size = bounds.size();
    // `LightGrid` counts its cells from the world's origin, in 32 bits.
    const double finest =
        std::max(max_component(size) / max_shadow_side, 1e-8 * max_component(glm::max(bounds.max, -bounds.min)));
    return LightGrid::around(
        bounds, std::max({2 * longest_side, std::cbrt(size.x * size.y * size.z / max_shadow_points), finest}));
}

float deposit_scale(const Volume& volume, const LightGrid& grid) {
    const double cell_side = 2 * mean_voxel_size(volume.voxel_to_world);
    return static_cast<float>(cell_side * cell_side * cell_side / (grid.cell_size * grid.cell_size));
}

void CastShadow::update(const Volume& volume, BrickChannel extinction, const std::optional<Beam>& sun) {
    grid_ = fit_shadow_grid(volume);
    density_.assign(grid_.point_count(), 0);
    const glm::mat3 voxel_to_grid(glm::dmat3(volume.voxel_to_world) / grid_.cell_size);
    std::array<glm::vec3, half_cells> offsets{};
    for (int cell = 0; cell < half_cells; ++cell) offsets[cell] = voxel_to_grid * half_cell_center(cell);
    const float scale = deposit_scale(volume, grid_);
    const glm::ivec3 strides = grid_.strides();
    for (size_t brick = 0; brick < extinction.size(); ++brick) {
        const Vec3 origin = volume.voxel_to_world * glm::dvec4(volume.voxels->brick_coord(brick) * brick_side, 1);
        const glm::vec3 start((origin - grid_.origin()) / grid_.cell_size);
        const std::array cells = downsample(extinction[brick]);
        for (int cell = 0; cell < half_cells; ++cell) {
            if (cells[cell] > 0)
                deposit_trilinear(start + offsets[cell], cells[cell] * scale, strides, density_.data());
        }
    }
    if (sun) sweep_directional(grid_, density_, *sun, sun_optical_depth_);
}

}  // namespace plume
