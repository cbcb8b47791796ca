#pragma once

#include "gl/program.h"
#include "stage/render_scene.h"

namespace plume {

/// The shader uniforms that never change in a scene: the exposure, the sun, the sky and the haze.
gl::Uniforms world_uniforms(const RenderScene& scene);
/// The point lights and the hearth, in world space.
gl::Uniforms lamp_uniforms(const Lights& lights);

}  // namespace plume
