#pragma once

#include "gl/draw.h"
#include "render/staging.h"
#include "splat/world_light.h"

namespace plume {

/// Lights the world for a frame and lays a layer of splats over it, in GL.
class ComposePass {
public:
    explicit ComposePass(const Staging& staging);

    /// `world` names the textures of `WorldLayers`, unless the world is empty.
    const gl::Texture& draw(const gl::Texture& splats, const gl::Uniforms& world, const WorldLight& light) const;

private:
    glm::vec3 background_;
    gl::Mesh screen_ = gl::Mesh::screen();
    gl::Program program_;
    gl::Surface frame_;
};

}  // namespace plume
