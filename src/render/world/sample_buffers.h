#pragma once

#include <deque>

#include "gl/framebuffer.h"
#include "gl/program.h"

namespace plume {

/// The render targets in which shaders/opaque.frag and shaders/glass.frag sum the samples of each pixel. They are then
/// resolved into the G-buffer.
class SampleBuffers {
public:
    SampleBuffers(Size size, bool has_glass);
    SampleBuffers(const SampleBuffers&) = delete;
    SampleBuffers& operator=(const SampleBuffers&) = delete;
    ~SampleBuffers() = default;

    /// Leaves the depth buffer as it is.
    void clear() const;

    const gl::Framebuffer& depth_only() const { return depth_only_; }
    const gl::Framebuffer& solids() const { return *solids_; }
    /// Every layer of glass, and the nearest layer alone. They exist only if there is glass.
    const gl::Framebuffer& all_glass() const { return *all_glass_; }
    const gl::Framebuffer& front_glass() const { return *front_glass_; }
    /// The samplers of shaders/resolve.frag.
    const gl::Uniforms& uniforms() const { return uniforms_; }

private:
    gl::Texture depth_buffer_;
    std::deque<gl::Texture> colors_;
    gl::Framebuffer depth_only_;
    std::optional<gl::Framebuffer> solids_, all_glass_, front_glass_;
    gl::Uniforms uniforms_;
};

}  // namespace plume
