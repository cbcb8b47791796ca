#pragma once

#include <optional>

#include "splat/light/shadow_map.h"
#include "splat/light/sky_directions.h"
#include "stage/lights.h"

namespace plume {

/// The shadows that one set of solids casts on one volume.
struct SolidShadows {
    Bounds bounds;  ///< What the maps cover.
    std::optional<ShadowMap> sun;
    std::vector<ShadowMap> sky;

    SolidShadows() = default;
    SolidShadows(const Facets& occluders, const Lights& lights, const Bounds& volume_bounds);
};

}  // namespace plume
