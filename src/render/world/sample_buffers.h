#pragma once

#include <deque>

#include "gl/program.h"
#include "render/world/gbuffer.h"

namespace plume {

/// The render targets of shaders/solid.frag and shaders/glass.frag, which are then resolved into the G-buffer. When
/// supersampling, a pixel accumulates the sum of its samples; otherwise it stores each of them, packed.
class SampleBuffers {
public:
    SampleBuffers(Size size, const GBufferConfig& config);
    SampleBuffers(const SampleBuffers&) = delete;
    SampleBuffers& operator=(const SampleBuffers&) = delete;
    ~SampleBuffers() = default;

    /// Leaves the depth buffer as it is.
    void clear() const;

    const GBufferConfig& config() const { return config_; }
    const gl::Framebuffer& depth_only() const { return depth_only_; }
    const gl::Framebuffer& solids() const { return *solids_; }
    /// Every layer of glass, and the nearest layer alone. They exist only if the config has glass.
    const gl::Framebuffer& all_glass() const { return *all_glass_; }
    const gl::Framebuffer& front_glass() const { return *front_glass_; }

    /// The uniforms of shaders/resolve.frag.
    const gl::Uniforms& uniforms() const { return uniforms_; }

private:
    GBufferConfig config_;
    gl::Texture depth_buffer_;
    std::deque<gl::Texture> colors_;
    gl::Framebuffer depth_only_;
    std::optional<gl::Framebuffer> solids_, all_glass_, front_glass_;
    gl::Uniforms uniforms_;
};

}  // namespace plume
