#pragma once

#include <optional>

#include "splat/light/shadow_map.h"
#include "splat/light/sky_directions.h"
#include "stage/lights.h"

namespace plume {

/// The shadows that one set of solids casts on one volume.
class SolidShadows {
public:
    Bounds bounds;  ///< What the maps cover.
    std::optional<ShadowMap> sun;
    std::vector<ShadowMap> sky;

    SolidShadows() = default;
    SolidShadows(const Facets& occluders, const Lights& lights, const Bounds& volume_bounds);

    /// False if no solid lies between a ball and the light of one of the maps.
    bool may_shade(const ShadowMap& map, const Vec3& center, double radius) const;

private:
    Bounds occluder_bounds_;
};

}  // namespace plume
