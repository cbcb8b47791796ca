#pragma once

#include "render/screen_pass.h"
#include "render/volume/volume_atlas.h"

namespace plume {

/// What comes before and after marching a frame's volumes, in fragment and in compute shaders alike.
class VolumeLayer {
public:
    VolumeLayer(bool has_world, ShaderStage stage);

    /// Sends the volumes to GL. `frame` must not be empty, and must last until `blend_under`.
    void begin(const VolumeFrame& frame, const gl::Uniforms& gbuffer_uniforms);
    const VolumeAtlas& atlas() const { return atlas_; }
    /// Of shaders/volume.glsl.
    const gl::Uniforms& uniforms() const { return uniforms_; }
    /// The most to march in one call, for the GPU's watchdog and for llvmpipe's limit on the turns of a shader's loops.
    int slices_per_call() const { return std::max(256 / static_cast<int>(frame_->volumes().size()), 1); }

    /// Blends the finished rays, with their motion blur, under what `target` holds.
    void blend_under(const gl::Texture& ray_colors, const gl::RenderTarget& target) const;

private:
    ScreenPass blend_, blur_;
    VolumeAtlas atlas_;
    const VolumeFrame* frame_ = nullptr;
    gl::Uniforms uniforms_;
};

}  // namespace plume
