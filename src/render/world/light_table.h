#pragma once

#include <span>
#include "gl/texture.h"
#include "splat/light/fire_light.h"

namespace plume {

/// Two texels for each light: its position and squared radius, then its intensity.
std::vector<glm::vec4> sphere_light_texels(std::span<const SphereLight> lights);

/// Those texels, in a row for each light. Unlike an array of uniforms, a texture has room for any number.
gl::Texture light_table(std::span<const SphereLight> lights);

}  // namespace plume
