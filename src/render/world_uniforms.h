#pragma once

#include "gl/program.h"
#include "render/staging.h"

namespace plume {

/// The shader uniforms that never change in a scene: the exposure, the lights, the sky and the haze.
gl::Uniforms world_uniforms(const Staging& staging);

}  // namespace plume
