#pragma once

#include "gl/draw.h"
#include "splat/light/dynamic_lighting.h"
#include "stage/render_scene.h"

namespace plume {

/// Deferred lighting in GL: adds a frame's firelight and smoke shadow to the G-buffer, and blends the splats over it.
class CompositePass {
public:
    explicit CompositePass(const RenderScene& scene);

    /// `gbuffer_uniforms` binds the textures of the `GBuffer`, and is empty if there is no world.
    const gl::Texture& draw(const gl::Texture& splats, const gl::Uniforms& volume_uniforms,
                            const gl::Uniforms& gbuffer_uniforms, const DynamicLighting& light) const;

private:
    glm::vec3 background_;
    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
    gl::Program program_;
    gl::RenderTarget frame_;
};

}  // namespace plume
