#include "render/splats/composite_pass.h"

#include <algorithm>

namespace plume {

CompositePass::CompositePass(const RenderScene& scene, ShaderStage stage)
    : background_(scene.background()),
      pass_(stage, "composite.glsl", {{"WORLD", scene.has_world()}}),
      frame_(scene.size, gl::Format::rgba16f, gl::SamplerMode::linear) {}

const gl::Texture& CompositePass::draw(const SplatPass::Result& splats, const gl::Uniforms& world_uniforms) const {
    gl::Uniforms own{
        {"splats", &splats.blended}, {"background", background_}, {"has_volumes", splats.ray_colors != nullptr}};
    if (splats.ray_colors != nullptr)
        own = own +
              gl::Uniforms{{"volume_color", splats.ray_colors}, {"volume_transmittance", splats.ray_transmittances}};
    pass_.draw(frame_, own + world_uniforms);
    return frame_.texture;
}

}  // namespace plume
