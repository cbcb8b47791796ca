#include "render/post/bloom_pass.h"

#include "render/post/post_parameters.h"

namespace plume {

BloomPass::BloomPass(Size frame, ShaderStage stage)
    : downsample_(stage, "bloom_down.glsl"), upsample_(stage, "bloom_up.glsl") {
    const std::vector<Size> sizes = bloom_level_sizes(frame);
    for (size_t level = 0; level < sizes.size(); ++level) {
        downsampled_.emplace_back(sizes[level], gl::Format::rgba16f, gl::SamplerMode::linear);
        if (level > 0 && level + 1 < sizes.size())
            upsampled_.emplace_back(sizes[level], gl::Format::rgba16f, gl::SamplerMode::linear);
    }
}

gl::Uniforms BloomPass::blur(const gl::Texture& frame) const {
    const gl::Texture* source = &frame;
    const auto draw = [&](const gl::RenderTarget& level, const ScreenPass& pass, float texels_per_pixel,
                          const gl::Uniforms& extra) {
        const gl::Uniforms taps{
            {"source", source}, {"texel_size", source->texel_size()}, {"texels_per_pixel", texels_per_pixel}};
        pass.draw(level, taps + extra);
        source = &level.texture;
    };
    for (const gl::RenderTarget& level : downsampled_) draw(level, downsample_, source == &frame ? 4 : 2, {});
    for (size_t level = upsampled_.size(); level-- > 0;) {
        const float level_weight = bloom_level_weight(upsampled_.size() - level);
        draw(upsampled_[level], upsample_, 0.5F,
             {{"current_level", &downsampled_[level + 1].texture}, {"level_weight", level_weight}});
    }
    return {{"bloom_texture", source},
            {"bloom_uv_per_pixel", source->texel_size() / (downsampled_.size() > 1 ? 8.F : 4.F)}};
}

}  // namespace plume
