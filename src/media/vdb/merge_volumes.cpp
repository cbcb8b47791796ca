#include "media/vdb/merge_volumes.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "media/vdb/placed_grid.h"

namespace plume::vdb {
namespace {

struct GridInWorld {
    const SparseGrid* grid;
    glm::dmat4 to_world;

    double voxel_volume() const { return std::abs(glm::determinant(to_world)); }
};

/// It depends on the grids' boxes and not on their contents, so that it is the same in every frame.
PlacedGrid common_grid(std::span<const GridInWorld> grids, int channels) {
    constexpr double max_growth = 8;
    double voxels = 0;
    double cubic_metres = 0;
    for (const GridInWorld& each : grids) {
        const Vec3 size(each.grid->resolution());
        voxels += size.x * size.y * size.z;
        cubic_metres += size.x * size.y * size.z * each.voxel_volume();
    }
    glm::dmat4 transform = std::ranges::min_element(grids, {}, &GridInWorld::voxel_volume)->to_world;
    for (;; transform = glm::scale(transform, Vec3(2.0))) {
        Bounds indices;
        for (const auto& [grid, to_world] : grids)
            indices.grow(transformed_bounds({Vec3(-1.0), grid->resolution()}, glm::inverse(transform) * to_world));
        if (fits_one_grid(indices) && cubic_metres <= max_growth * voxels * std::abs(glm::determinant(transform)))
            return make_placed_grid(indices, transform, channels);
    }
}

/// `part` has the resolution of `sum`, and the channels of the volume that it was resampled from.
void merge_into(SparseGrid& sum, const SparseGrid& part, const VolumeMaterial& material) {
    for (size_t from = 0; from < part.brick_count(); ++from) {
        const int32_t to = sum.find_or_add(part.brick_coord(from));
        for (int voxel = 0; voxel < brick_voxels; ++voxel) {
            const float added = material.density_scale * part.brick(from, VolumeChannel::density)[voxel];
            const float density = sum.brick(to, VolumeChannel::density)[voxel] += added;
            for (int channel = VolumeChannel::temperature; channel < sum.channels(); ++channel) {
                float& value = sum.brick(to, channel)[voxel];
                const float own = channel < part.channels()       ? part.brick(from, channel)[voxel]
                                  : channel >= VolumeChannel::red ? material.albedo[channel - VolumeChannel::red]
                                                                  : 0;
                value = channel < VolumeChannel::red ? std::max(value, own)
                                                     : glm::mix(value, own, density > 0 ? added / density : 1);
            }
        }
    }
}

}  // namespace

Volume merge_volumes(std::span<const Volume> volumes) {
    const auto fire = std::ranges::find_if(volumes, &Volume::has_fire);
    Volume merged{.material = fire != volumes.end() ? fire->material : volumes.front().material};
    merged.material.density_scale = 1;

    std::vector<GridInWorld> voxels;
    std::vector<GridInWorld> velocities;
    int channels = 1;
    for (const Volume& volume : volumes) {
        voxels.push_back({volume.voxels.get(), volume.voxel_to_world});
        if (volume.velocity) velocities.push_back({volume.velocity.get(), volume.velocity_to_world});
        const bool has_other_albedo = volume.material.albedo != merged.material.albedo;
        channels = std::max(channels, has_other_albedo ? VolumeChannel::blue + 1 : volume.voxels->channels());
    }

    PlacedGrid sum = common_grid(voxels, channels);
    for (const Volume& volume : volumes) {
        PlacedGrid part{SparseGrid(sum.grid.resolution(), volume.voxels->channels()), sum.to_world};
        add_resampled(*volume.voxels, volume.voxel_to_world, part, 0);
        merge_into(sum.grid, part.grid, volume.material);
    }
    merged.voxel_to_world = sum.to_world;
    merged.voxels = std::make_shared<const SparseGrid>(std::move(sum.grid));
    if (velocities.empty()) return merged;

    PlacedGrid velocity = common_grid(velocities, 3);
    for (const auto& [grid, to_world] : velocities) add_resampled(*grid, to_world, velocity, 0);
    merged.velocity_to_world = velocity.to_world;
    merged.velocity = std::make_shared<const SparseGrid>(std::move(velocity.grid));
    return merged;
}

}  // namespace plume::vdb
