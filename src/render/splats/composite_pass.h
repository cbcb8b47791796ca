#pragma once

#include "render/screen_pass.h"
#include "render/splats/splat_pass.h"

#include "stage/render_scene.h"

namespace plume {

/// Deferred lighting in GL: adds a frame's firelight and smoke shadow to the G-buffer, and blends the splats over it.
class CompositePass {
public:
    CompositePass(const RenderScene& scene, ShaderStage stage);

    /// `world_uniforms` are those of the `GBuffer` and the `DeferredLighting`, and are empty if there is no world.
    const gl::Texture& draw(const SplatPass::Result& splats, const gl::Uniforms& world_uniforms) const;

private:
    glm::vec3 background_;
    ScreenPass pass_;
    gl::RenderTarget frame_;
};

}  // namespace plume
