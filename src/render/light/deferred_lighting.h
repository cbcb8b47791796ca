#pragma once

#include "gl/program.h"
#include "render/light/pooled_grid.h"
#include "splat/light/dynamic_lighting.h"

namespace plume {

/// The uniforms of shaders/deferred.glsl and camera.glsl, besides the G-buffer, and the textures that they name.
class DeferredLighting {
public:
    /// `shadow`, if the device has made one, takes the place of the one in `lighting`.
    void update(const DynamicLighting& lighting, std::optional<PooledShadow> shadow);

    const gl::Uniforms& uniforms() const { return uniforms_; }

private:
    PooledShadow upload(const std::optional<SmokeShadow>& shadow);

    gl::TexelPool grids_{gl::Format::r32ui};
    std::optional<gl::Texture> fires_;
    gl::Uniforms uniforms_;
};

}  // namespace plume
