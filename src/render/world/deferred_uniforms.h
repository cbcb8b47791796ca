#pragma once

#include "gl/program.h"
#include "gl/texture.h"
#include "splat/light/dynamic_lighting.h"

namespace plume {

/// The uniforms of shaders/deferred.glsl and camera.glsl, besides the G-buffer. It owns the textures of the smoke and
/// the fires.
class DeferredUniforms {
public:
    explicit DeferredUniforms(const DynamicLighting& light);
    DeferredUniforms(const DeferredUniforms&) = delete;
    DeferredUniforms& operator=(const DeferredUniforms&) = delete;
    ~DeferredUniforms() = default;

    const gl::Uniforms& uniforms() const { return uniforms_; }

private:
    gl::Texture smoke_, fires_;
    gl::Uniforms uniforms_;
};

}  // namespace plume
