#include "render/splats/composite_pass.h"

#include <algorithm>

#include "render/shaders.h"
#include "render/world/deferred_uniforms.h"

namespace plume {

CompositePass::CompositePass(const RenderScene& scene)
    : background_(scene.background()),
      program_(load_program("fullscreen.vert", "composite.frag", {{"WORLD", scene.has_world()}})),
      frame_(scene.size, gl::Format::rgba16f, gl::SamplerMode::linear) {}

const gl::Texture& CompositePass::draw(const gl::Texture& splats, const gl::Uniforms& volume_uniforms,
                                       const gl::Uniforms& gbuffer_uniforms, const DynamicLighting& light) const {
    const DeferredUniforms lighting(gbuffer_uniforms.empty() ? DynamicLighting{light.view} : light);
    const gl::Uniforms own{{"splats", &splats}, {"background", background_}};
    gl::draw(
        {frame_.framebuffer, program_, fullscreen_, own + lighting.uniforms() + volume_uniforms + gbuffer_uniforms});
    return frame_.texture;
}

}  // namespace plume
