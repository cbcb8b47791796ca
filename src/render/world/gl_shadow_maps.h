#pragma once

#include "render/world/shadow_map_array.h"

namespace plume {

/// A `ShadowMapFactory` for array textures that GL draws.
std::unique_ptr<ShadowMapArray> make_gl_shadow_maps(int resolution, size_t layers, bool has_moving_casters);

}  // namespace plume
