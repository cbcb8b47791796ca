#include "render/post/bloom_pass.h"

#include "render/shaders.h"

namespace plume {
namespace {

/// The smallest level has about this many rows.
constexpr int min_level_height = 6;
/// The result is the mean of at most this many of the coarsest levels.
constexpr size_t max_blended_levels = 5;

Size divide_size(Size size, int factor) {
    return {(size.width + factor - 1) / factor, (size.height + factor - 1) / factor};
}

}  // namespace

BloomPass::BloomPass(Size frame)
    : downsample_(load_program("fullscreen.vert", "bloom_down.frag")),
      upsample_(load_program("fullscreen.vert", "bloom_up.frag")) {
    for (Size size = divide_size(frame, 4);; size = divide_size(size, 2)) {
        downsampled_.emplace_back(size, gl::Format::rgba16f, gl::SamplerMode::linear);
        if (size.height < min_level_height * 3 / 2) break;
        // The finest level is only an intermediate of the downsampling.
        if (downsampled_.size() > 1) upsampled_.emplace_back(size, gl::Format::rgba16f, gl::SamplerMode::linear);
    }
}

gl::Uniforms BloomPass::blur(const gl::Texture& frame) const {
    const gl::Texture* source = &frame;
    const auto draw = [&](const gl::RenderTarget& level, const gl::Program& program, float texels_per_pixel,
                          const gl::Uniforms& extra) {
        const gl::Uniforms taps{
            {"source", source}, {"texel_size", source->texel_size()}, {"texels_per_pixel", texels_per_pixel}};
        gl::draw({level.framebuffer, program, fullscreen_, taps + extra});
        source = &level.texture;
    };
    for (const gl::RenderTarget& level : downsampled_) draw(level, downsample_, source == &frame ? 4 : 2, {});
    for (size_t level = upsampled_.size(); level-- > 0;) {
        const size_t level_count = upsampled_.size() - level + 1;
        const float level_weight = level_count <= max_blended_levels ? 1.F / static_cast<float>(level_count) : 0.F;
        draw(upsampled_[level], upsample_, 0.5F,
             {{"current_level", &downsampled_[level + 1].texture}, {"level_weight", level_weight}});
    }
    return {{"bloom_texture", source},
            {"bloom_uv_per_pixel", source->texel_size() / (downsampled_.size() > 1 ? 8.F : 4.F)}};
}

}  // namespace plume
