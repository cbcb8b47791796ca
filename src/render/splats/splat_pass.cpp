#include "render/splats/splat_pass.h"

#include <cstring>

#include "core/parallel.h"
#include "render/shaders.h"

namespace plume {

SplatPass::SplatPass(const RenderScene& scene, const TextureAtlas& atlas)
    // 32-bit floats, since thousands of faint splats would each round to nothing in a half-float sum.
    : accumulation_(scene.size, gl::Format::rgba32f),
      program_(load_program("splat.vert", "splat.frag",
                            {{"TEXTURES", !atlas.words().empty()}, {"WORLD", scene.has_world()}})),
      mesh_({{4}, {4}, {4}, {2}, {2, gl::ComponentType::uint32}, {4, gl::ComponentType::uint16}},
            gl::InputRate::per_quad),
      scene_uniforms_{{"frame_center", 0.5F * glm::vec2(scene.size.width, scene.size.height)}} {
    if (!atlas.words().empty()) {
        scene_uniforms_.push_back({"atlas", &atlas_.emplace(gl::Texture::uint_buffer(atlas.words()))});
    }
}

const gl::Texture& SplatPass::draw(const Splats& splats, const gl::Uniforms& gbuffer_uniforms) {
    constexpr size_t batch_size = 1 << 18;  // bounds the memory, here and in the driver
    accumulation_.framebuffer.clear_colors({0, 0, 0, 1});
    for (size_t first = 0; first < splats.order.size(); first += batch_size) {
        gather(splats, std::span(splats.order).subspan(first, std::min(batch_size, splats.order.size() - first)));
        mesh_.upload(std::as_bytes(std::span(quads_)));
        gl::draw(
            {accumulation_.framebuffer, program_, mesh_, scene_uniforms_ + gbuffer_uniforms, gl::BlendMode::under});
    }
    return accumulation_.texture;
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
