#include "splat/volume/volume_light.h"

#include <cmath>
#include <glm/matrix.hpp>

#include "core/parallel.h"

namespace plume {
namespace {

/// `to_sun` is in voxels per metre. The steps lengthen away from the voxel.
float sun_optical_depth(const SparseGrid& grid, const Vec3& voxel, const Vec3& to_sun) {
    double depth = 0;
    double distance = 0;
    for (double step = 1 / glm::length(to_sun); distance * glm::length(to_sun) < 48; step *= 1.5) {
        const Vec3 point = voxel + to_sun * (distance + 0.5 * step);
        depth += step * grid.at(glm::ivec3(glm::floor(point + 0.5)), VolumeChannel::density);
        distance += step;
    }
    return static_cast<float>(depth);
}

}  // namespace

void VolumeLight::update(std::vector<Volume> volumes, const LightingEnvironment& environment) {
    const Lights& lights = environment.lights;
    lit_.clear();
    for (Volume& volume : volumes) {
        const SparseGrid& grid = *volume.voxels;
        if (grid.brick_count() == 0) continue;
        SparseGrid scattered = grid.with_same_bricks(3);
        const Vec3 to_sun = glm::inverse(glm::dmat3(volume.voxel_to_world)) * lights.sun.unit_direction();
        parallel_for(grid.brick_count(), [&](size_t brick) {
            for (int offset = 0; offset < brick_voxels; ++offset) {
                const Vec3 voxel(grid.brick_coord(brick) * brick_side + Brick::voxel_at(offset));
                const double depth = sun_optical_depth(grid, voxel, to_sun) * volume.material.density_scale;
                const Vec3 light = lights.sky.rgb + lights.sun.irradiance() * std::exp(-0.5 * depth);
                for (int channel = 0; channel < 3; ++channel) {
                    const float albedo = volume.has_color() ? grid.brick(brick, VolumeChannel::red + channel)[offset]
                                                            : volume.material.albedo[channel];
                    scattered.brick(brick, channel)[offset] = albedo * static_cast<float>(light[channel]);
                }
            }
        });
        lit_.push_back({std::move(volume), std::move(scattered)});
    }
}

}  // namespace plume
