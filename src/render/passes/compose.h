#pragma once

#include "gl/draw.h"
#include "render/staging.h"
#include "splat/world_light.h"

namespace plume {

/// Deferred lighting in GL: adds a frame's firelight and smoke shadow to the G-buffer, and blends the splats over it.
class ComposePass {
public:
    explicit ComposePass(const Staging& staging);

    /// `gbuffer_uniforms` binds the textures of the `GBuffer`, and is empty if there is no world.
    const gl::Texture& draw(const gl::Texture& splats, const gl::Uniforms& world, const WorldLight& light) const;

private:
    glm::vec3 background_;
    gl::Mesh screen_ = gl::Mesh::screen();
    gl::Program program_;
    gl::Surface frame_;
};

}  // namespace plume
