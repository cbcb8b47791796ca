#pragma once

#include <deque>

#include "gl/draw.h"

namespace plume {

/// Blurs a frame by the mean of several widths, each twice the last, at an eighth of its resolution and below.
/// The widths are shares of the frame, so the glow looks the same at any size.
class Bloom {
public:
    explicit Bloom(Size frame);

    /// `frame` is sampled linearly. Gives the uniforms by which shaders/finish.frag reads the glow.
    gl::Uniforms blur(const gl::Texture& frame) const;

private:
    gl::Mesh screen_ = gl::Mesh::screen();
    gl::Program down_;
    gl::Program up_;
    std::deque<gl::Surface> shrunk_;
    std::deque<gl::Surface> mixed_;
};

}  // namespace plume
