#pragma once

#include "gl/program.h"
#include "stage/render_scene.h"

namespace plume {

/// The shader uniforms that never change in a scene: the exposure, the lights, the sky and the haze.
gl::Uniforms world_uniforms(const RenderScene& scene);

}  // namespace plume
