#include "render/splats/splat_pass.h"

#include <algorithm>
#include <cstring>

#include "core/parallel.h"
#include "render/shaders.h"

namespace plume {
namespace {

gl::Program load_splat_program(bool has_textures, bool has_world, bool has_volumes) {
    return load_program("splat.vert", "splat.frag",
                        {{"TEXTURES", has_textures}, {"WORLD", has_world}, {"VOLUMES", has_volumes}});
}

}  // namespace

SplatPass::SplatPass(const RenderScene& scene, const TextureAtlas& atlas)
    // 32-bit floats, since thousands of faint splats would each round to nothing in a half-float sum.
    : accumulation_(scene.size, gl::Format::rgba32f),
      program_(load_splat_program(!atlas.words().empty(), scene.has_world(), false)),
      mesh_({{4}, {4}, {4}, {2}, {2, gl::ComponentType::uint32}, {4, gl::ComponentType::uint16}},
            gl::InputRate::per_quad),
      scene_uniforms_{{"frame_center", 0.5F * glm::vec2(scene.size.width, scene.size.height)}},
      has_world_(scene.has_world()) {
    if (!atlas.words().empty()) {
        scene_uniforms_.push_back({"atlas", &atlas_.emplace(gl::Texture::uint_buffer(atlas.words()))});
    }
}

const gl::Texture& SplatPass::draw(const Splats& splats, const VolumeFrame& volumes,
                                   const gl::Uniforms& gbuffer_uniforms) {
    accumulation_.framebuffer.clear_colors({0, 0, 0, 1});
    const gl::Uniforms uniforms = scene_uniforms_ + gbuffer_uniforms;
    std::span<const uint32_t> rows = splats.order;
    if (volumes.empty()) {
        // Every sampler needs a texture of its own type on its unit, even if it is not read.
        volume_uniforms_ = {{"has_volumes", 0},
                            {"volume_color", &accumulation_.texture},
                            {"volume_transmittance", &accumulation_.texture}};
        draw_rows(splats, rows, program_, uniforms);
        return accumulation_.texture;
    }
    if (!volume_pass_) {
        behind_volumes_program_ = load_splat_program(atlas_.has_value(), has_world_, true);
        volume_pass_.emplace(accumulation_.texture.size(), has_world_);
    }
    volume_pass_->begin(volumes, gbuffer_uniforms);
    while (!rows.empty()) {
        const VolumePass::Slab slab = volume_pass_->slab_at(splats.splats[rows.front()].depth);
        const auto is_within = [&](uint32_t row) { return splats.splats[row].depth < slab.back; };
        const size_t count = std::ranges::partition_point(rows.subspan(1), is_within) - rows.begin();
        draw_rows(splats, rows.first(count), *behind_volumes_program_, uniforms + slab.uniforms);
        rows = rows.subspan(count);
    }
    volume_pass_->finish(accumulation_.framebuffer);
    volume_uniforms_ = volume_pass_->composite_uniforms();
    return accumulation_.texture;
}

void SplatPass::draw_rows(const Splats& splats, std::span<const uint32_t> rows, const gl::Program& program,
                          const gl::Uniforms& uniforms) {
    constexpr size_t batch_size = 1 << 18;  // bounds the memory, here and in the driver
    for (size_t first = 0; first < rows.size(); first += batch_size) {
        gather(splats, rows.subspan(first, std::min(batch_size, rows.size() - first)));
        mesh_.upload(std::as_bytes(std::span(quads_)));
        gl::draw({accumulation_.framebuffer, program, mesh_, uniforms, gl::BlendMode::under});
    }
}

void SplatPass::gather(const Splats& splats, std::span<const uint32_t> rows) {
    quads_.resize(rows.size());
    parallel_chunks(rows.size(), chunk_count(rows.size(), 4096), [&](size_t /*chunk*/, size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) {
            std::memcpy(quads_[index].splat.data(), &splats.splats[rows[index]], sizeof(Splat));
            quads_[index].box = splats.boxes[rows[index]];
        }
    });
}

}  // namespace plume
