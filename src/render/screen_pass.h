#pragma once

#include "gl/draw.h"
#include "render/shaders.h"

namespace plume {

/// Fills each pixel of a target with `vec4 shade_pixel()` of a GLSL file, which may read `pixel_center`. One file thus
/// serves drivers with and without compute shaders.
class ScreenPass {
public:
    /// `blend` is `none`, or `under` for a target of 32-bit floats.
    ScreenPass(ShaderStage stage, std::string_view name, const ShaderDefines& defines = {},
               const gl::Uniforms& features = {}, gl::BlendMode blend = gl::BlendMode::none);

    void draw(const gl::RenderTarget& target, const gl::Uniforms& uniforms) const;

private:
    ShaderStage stage_;
    gl::BlendMode blend_;
    gl::Program program_;
    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
};

}  // namespace plume
