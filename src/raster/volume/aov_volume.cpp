#include "raster/volume/aov_volume.h"

#include <algorithm>

#include "core/parallel.h"

namespace plume {

void whiten_volume(Volume& volume) {
    volume.material.albedo = glm::vec3(1);
    volume.material.glow = glm::mat3(0);
    if (!volume.has_color()) return;
    auto voxels = std::make_shared<SparseGrid>(volume.voxels->with_same_bricks(VolumeChannel::red));
    parallel_for(voxels->brick_count(), [&](size_t index) {
        for (int channel = 0; channel < voxels->channels(); ++channel)
            voxels->brick(index, channel) = volume.voxels->brick(index, channel);
    });
    volume.voxels = std::move(voxels);
}

void show_heat(Volume& volume) {
    // Gas at 1000 K has an optical depth of 1 over a tenth of the grid's longest side.
    const SparseGrid& source = *volume.voxels;
    const double side = glm::length(Vec3(volume.voxel_to_world[0])) * max_component(Vec3(source.resolution()));
    const auto per_kelvin = static_cast<float>(1 / (100 * side));
    auto heat = std::make_shared<SparseGrid>(source.with_same_bricks(1));
    parallel_for(source.brick_count(), [&](size_t index) {
        for (int offset = 0; offset < brick_voxels; ++offset) {
            heat->brick(index, 0)[offset] =
                volume.has_fire() ? std::max(source.brick(index, VolumeChannel::temperature)[offset], 0.F) * per_kelvin
                                  : 0;
        }
    });
    volume.voxels = std::move(heat);
    volume.material = {};
}

LitVolume paint_values(const Volume& volume, const ColorOverride& values) {
    static_assert(brick_voxels <= block_capacity);
    const SparseGrid& source = *volume.voxels;
    const VolumeMaterial& material = volume.material;
    auto smoke = std::make_shared<SparseGrid>(source.with_same_bricks(1));
    LitVolume painted{volume, source.with_same_bricks(3)};
    painted.volume.voxels = smoke;
    painted.volume.material = {};
    const bool looks_ahead = volume.velocity && values.look_ahead != 0;
    const glm::dmat4 world_to_velocity = glm::inverse(volume.velocity_to_world);
    parallel_for(source.brick_count(), [&](size_t index) {
        Column3 positions, later, color;
        for (int offset = 0; offset < brick_voxels; ++offset) {
            const float flame = volume.has_fire() ? source.brick(index, VolumeChannel::flame)[offset] : 0;
            smoke->brick(index, 0)[offset] =
                source.brick(index, VolumeChannel::density)[offset] * material.density_scale +
                std::min(flame, material.sheet_width) * material.sheet_density;
            const glm::dvec4 position =
                volume.voxel_to_world * glm::dvec4(source.brick_coord(index) * brick_side + Brick::voxel_at(offset), 1);
            Vec3 velocity(0.0);
            for (int axis = 0; looks_ahead && axis < 3; ++axis)
                velocity[axis] = volume.velocity->sample(world_to_velocity * position, axis);
            positions.set(offset, position);
            later.set(offset, Vec3(position) + velocity * values.look_ahead);
        }
        values.apply(brick_voxels, positions, later, color);
        for (int channel = 0; channel < 3; ++channel) {
            for (int offset = 0; offset < brick_voxels; ++offset)
                painted.scattered.brick(index, channel)[offset] = color[channel][offset];
        }
    });
    return painted;
}

}  // namespace plume
