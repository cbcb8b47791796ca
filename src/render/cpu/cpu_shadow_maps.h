#pragma once

#include "render/world/shadow_map_array.h"

namespace plume {

/// A `ShadowMapFactory` for maps in main memory. Each layer is rasterized by one task.
std::unique_ptr<ShadowMapArray> make_cpu_shadow_maps(int resolution, size_t layers, bool has_moving_casters);

}  // namespace plume
