#pragma once

#include <deque>

#include "render/screen_pass.h"

namespace plume {

/// A bloom pyramid: the mean of several blurs, each twice as wide as the last, at an eighth of the frame's resolution
/// and below. The widths are fractions of the frame, so the glow looks the same at any size.
class BloomPass {
public:
    BloomPass(Size frame, ShaderStage stage);

    /// `frame` must filter linearly. Returns the uniforms by which shaders/post_pass.glsl samples the result.
    gl::Uniforms blur(const gl::Texture& frame) const;

private:
    ScreenPass downsample_, upsample_;
    std::deque<gl::RenderTarget> downsampled_;
    std::deque<gl::RenderTarget> upsampled_;
};

}  // namespace plume
