#include "render/screen_pass.h"

#include "render/shader_constants.h"

namespace plume {

ScreenPass::ScreenPass(ShaderStage stage, std::string_view name, const ShaderDefines& defines,
                       const gl::Uniforms& features, gl::BlendMode blend)
    : stage_(stage),
      blend_(blend),
      program_(load_screen_program(stage, name, defines + ShaderDefines{{"UNDER", blend == gl::BlendMode::under}},
                                   features)) {}

void ScreenPass::draw(const gl::RenderTarget& target, const gl::Uniforms& uniforms) const {
    if (stage_ == ShaderStage::fragment) return gl::draw({target.framebuffer, program_, fullscreen_, uniforms, blend_});
    const Size size = target.texture.size();
    gl::dispatch(program_, uniforms + gl::Uniforms{{"target", gl::ImageBinding{&target.texture}}},
                 groups_for(size.width, screen_group_side), groups_for(size.height, screen_group_side));
}

}  // namespace plume
