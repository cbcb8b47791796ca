#pragma once

#include <span>
#include "gl/texture.h"
#include "splat/light/fire_light.h"

namespace plume {

/// A row for each light: its position and squared radius, then its intensity. Unlike an array of uniforms, a texture
/// has room for any number.
gl::Texture light_table(std::span<const SphereLight> lights);

}  // namespace plume
