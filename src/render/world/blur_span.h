#pragma once

#include "gl/program.h"
#include "render/world/world_frame.h"

namespace plume {

/// Blurs are bounded in square tiles, and reach at most this many from their pixel.
inline constexpr int blur_reach_in_tiles = 2;

inline int blur_tile_side(Size frame) {
    return std::clamp(frame.height / 32, 8, 128);
}

inline Size size_in_tiles(Size size, int side) {
    return {(size.width + side - 1) / side, (size.height + side - 1) / side};
}

/// The stretch of time over which the motion of a frame's pixels is measured.
struct BlurSpan {
    View view;  ///< The frame's own.
    MotionEnd from, to;
    float max_reach;  ///< In pixels, either way.

    static BlurSpan of_shutter(const WorldFrame& frame);
    /// For motion vectors, which have no limit.
    static BlurSpan until(const WorldFrame& frame, const MotionEnd& end);

    /// From a position relative to the frame's eye, to homogeneous pixels from the centre of one end's view.
    glm::mat4 pixel_matrix(const MotionEnd& end) const;
    /// Of shaders/blur_kernel.glsl.
    gl::Uniforms uniforms() const;
};

}  // namespace plume
