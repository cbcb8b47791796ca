#include "render/volume/gpu_voxels.h"

#include <glm/gtc/matrix_transform.hpp>

#include "render/shaders.h"

namespace plume {
namespace {

/// As a `SparseGrid`'s own, but only for the box.
std::vector<int32_t> brick_table(const SparseGrid& grid, const VoxelBox& box) {
    const glm::vec<3, size_t> size(box.size / brick_side);
    std::vector<int32_t> table(size.x * size.y * size.z, SparseGrid::no_brick);
    for (size_t index = 0; index < grid.brick_count(); ++index) {
        const glm::ivec3 coord = grid.brick_coord(index) - box.low / brick_side;
        table[coord.x + size.x * (coord.y + size.y * coord.z)] = static_cast<int32_t>(index);
    }
    return table;
}

gl::Uniforms material_uniforms(const VolumeMaterial& material) {
    return {{"material_albedo", material.albedo},
            {"density_scale", material.density_scale},
            {"material_sheet", glm::vec3(material.sheet_width, material.sheet_density, material.sheet_temperature)},
            {"material_glow", glm::mat4(material.glow)}};
}

}  // namespace

GpuVoxels::GpuVoxels() : extinction_program_(load_compute_program("volume_extinction.comp")) {}

gl::Uniforms GpuVoxels::add(const DeviceVolume& source, const VoxelBox& box) {
    const Volume& volume = source.volume;
    const SparseGrid& grid = *volume.voxels;
    const auto first_voxel_texel = static_cast<int>(voxel_data_.size());
    std::vector<glm::ivec3> coords;
    for (size_t index = 0; index < grid.brick_count(); ++index) {
        voxel_data_.add(std::span(&grid.brick(index, 0), grid.channels()));
        coords.push_back(grid.brick_coord(index) - box.low / brick_side);
    }

    gl::Uniforms uniforms{{"box_size", box.size},
                          {"voxel_to_world", glm::mat4(glm::translate(volume.voxel_to_world, Vec3(box.low)))},
                          {"voxel_size", static_cast<float>(mean_voxel_size(volume.voxel_to_world))},
                          {"first_table_word", brick_words_.add(brick_table(grid, box))},
                          {"first_coord_word", brick_words_.add(std::move(coords))},
                          {"first_voxel_texel", first_voxel_texel},
                          {"channel_count", grid.channels()},
                          {"first_extinction", extinctions_.reserve(grid.brick_count() * brick_voxels)}};
    if (const VolumeFire& fire = source.incident.fire; !fire.lights().empty()) {
        uniforms.push_back({"first_glow_extinction_word", brick_words_.add(fire.extinction().values())});
        uniforms.push_back({"first_glow_source_word", brick_words_.add(fire.source().values())});
    }
    return uniforms + material_uniforms(volume.material);
}

std::vector<SentVolume> GpuVoxels::send(std::span<const DeviceVolume> volumes) {
    for (gl::TexelPool* pool : {&voxel_data_, &brick_words_, &extinctions_}) pool->clear();
    std::vector<SentVolume> sent;
    for (const DeviceVolume& source : volumes) {
        const VoxelBox box = box_round_bricks(*source.volume.voxels);
        sent.push_back({source.volume, source.incident, box, add(source, box)});
    }
    for (gl::TexelPool* pool : {&voxel_data_, &brick_words_, &extinctions_}) pool->send();

    const gl::Uniforms pools{{"voxel_data", voxel_data_.texture()},
                             {"brick_words", brick_words_.texture()},
                             {"extinctions", extinctions_.image()}};
    for (SentVolume& volume : sent) {
        volume.uniforms = volume.uniforms + pools;
        dispatch_items(extinction_program_, volume.uniforms, volume.voxel_count());
    }
    return sent;
}

}  // namespace plume
