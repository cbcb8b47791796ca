#pragma once

#include <deque>

#include "gl/draw.h"

namespace plume {

/// A bloom pyramid: the mean of several blurs, each twice as wide as the last, at an eighth of the frame's resolution
/// and below. The widths are fractions of the frame, so the glow looks the same at any size.
class Bloom {
public:
    explicit Bloom(Size frame);

    /// `frame` must filter linearly. Returns the uniforms by which shaders/post.frag samples the result.
    gl::Uniforms blur(const gl::Texture& frame) const;

private:
    gl::Mesh screen_ = gl::Mesh::screen();
    gl::Program down_;
    gl::Program up_;
    std::deque<gl::Surface> shrunk_;
    std::deque<gl::Surface> mixed_;
};

}  // namespace plume
