#include "render/volume/volume_pass.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "render/shaders.h"

namespace plume {
namespace {

/// Each slab that holds a splat costs a draw over the image, so there are at most about this many.
constexpr int max_slabs = 128;

gl::RowRange rows_with_volumes(const VolumeFrame& frame) {
    gl::RowRange rows{frame.constants().view.size.height, 0};
    for (int tile = 0; tile < frame.tile_rows() * frame.tile_columns(); ++tile) {
        if (frame.slices_of_tile(tile).empty()) continue;
        const int top = tile / frame.tile_columns() * tile_height;
        rows = {std::min(rows.first, top), top + tile_height};
    }
    return rows;
}

}  // namespace

VolumePass::Rays::Rays(Size size) : color(size, gl::Format::rgba32f), transmittance(size, gl::Format::r32f) {}

VolumePass::VolumePass(Size size, bool has_world)
    : march_program_(load_program("fullscreen.vert", "volume.frag", {{"WORLD", has_world}})),
      layer_(has_world, ShaderStage::fragment),
      rays_{Rays(size), Rays(size)} {}

void VolumePass::begin(const VolumeFrame& frame, const gl::Uniforms& gbuffer_uniforms) {
    frame_ = &frame;
    layer_.begin(frame, gbuffer_uniforms);
    rows_ = rows_with_volumes(frame);
    next_ = 0;
    for (const Rays& rays : rays_) {
        rays.framebuffer.clear_colors(glm::vec4(1));
        gl::Framebuffer({&rays.color}).clear_colors({0, 0, 0, 1});
    }
}

void VolumePass::march_to(int end_slice) {
    while (next_ < end_slice) {
        const Rays& before = rays_[current_];
        current_ = 1 - current_;
        const int begin = std::exchange(next_, std::min(end_slice, next_ + layer_.slices_per_call()));
        const gl::Uniforms run{{"begin_slice", begin},
                               {"end_slice", next_},
                               {"color_before", &before.color},
                               {"transmittance_before", &before.transmittance}};
        gl::draw({.target = rays_[current_].framebuffer,
                  .program = march_program_,
                  .mesh = fullscreen_,
                  .uniforms = layer_.uniforms() + run,
                  .scissor = rows_});
    }
}

VolumePass::Slab VolumePass::slab_at(float depth) {
    const std::span<const Slice> slices = frame_->slices();
    const auto count = static_cast<int>(slices.size());
    const auto is_in_front = [depth](const Slice& slice) { return slice.back() <= depth; };
    const int first =
        std::max(static_cast<int>(std::ranges::partition_point(slices, is_in_front) - slices.begin()), next_);
    march_to(first);
    const gl::Texture* before = &rays_[current_].color;
    const auto cover = [&](float front, float rate) {
        return gl::Uniforms{
            {"volumes_before", before}, {"volumes_after", &rays_[current_].color}, {"slab", glm::vec2(front, rate)}};
    };
    if (first == count) return {std::numeric_limits<float>::infinity(), cover(0, 0)};

    // A slab is one draw, and does not span a gap between volumes.

    const int limit = std::min(first + std::min(count / max_slabs + 1, layer_.slices_per_call()), count);
    int end = first + 1;
    while (end < limit && slices[end].front < slices[end - 1].back() + 0.5F * slices[end].thickness) ++end;
    march_to(end);
    const float back = slices[end - 1].back();
    return {back, cover(slices[first].front, 1 / (back - slices[first].front))};
}

void VolumePass::finish(const gl::RenderTarget& target) {
    march_to(static_cast<int>(frame_->slices().size()));
    layer_.blend_under(rays_[current_].color, target);
}

}  // namespace plume
