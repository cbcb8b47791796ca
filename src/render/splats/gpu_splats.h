#pragma once

#include "gl/draw.h"
#include "splat/splat.h"

namespace plume {

/// A frame's splats in the device's memory, by row. Those that the CPU made are copied there, and a compute shader
/// makes the rest from the particles' state.
class GpuSplats {
public:
    void build(const Splats& frame);

    gl::Buffer splats, boxes;
    gl::Buffer keys;  ///< A culled splat has the greatest.

private:
    void copy_finished(const Splats& frame);
    void make_sprites(const DeviceSprites& sprites, size_t rows);

    gl::StreamBuffer finished_stream_, state_stream_;
    gl::Buffer frame_data_;
    std::optional<gl::Program> sprite_program_;
};

}  // namespace plume
