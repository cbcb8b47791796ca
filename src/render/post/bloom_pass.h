#pragma once

#include <deque>

#include "gl/draw.h"

namespace plume {

/// A bloom pyramid: the mean of several blurs, each twice as wide as the last, at an eighth of the frame's resolution
/// and below. The widths are fractions of the frame, so the glow looks the same at any size.
class BloomPass {
public:
    explicit BloomPass(Size frame);

    /// `frame` must filter linearly. Returns the uniforms by which shaders/post.frag samples the result.
    gl::Uniforms blur(const gl::Texture& frame) const;

private:
    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
    gl::Program downsample_;
    gl::Program upsample_;
    std::deque<gl::RenderTarget> downsampled_;
    std::deque<gl::RenderTarget> upsampled_;
};

}  // namespace plume
