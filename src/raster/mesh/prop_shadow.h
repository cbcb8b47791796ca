#pragma once

#include "splat/light/shadow_map.h"
#include "stage/prop_geometry.h"
#include "stage/view.h"
#include "stage/world.h"

namespace plume {

/// The shadow that the world's solids cast on mesh particles from the sun, round the camera's target.
class PropShadow {
public:
    explicit PropShadow(const World& world);

    void update(const View& view, double time);
    bool moves() const { return !moving_casters_.empty(); }
    /// It has no texels if the sun is off or nothing casts a shadow.
    const ShadowMap& map() const { return map_; }

private:
    Sun sun_;
    Facets still_casters_;
    std::vector<MovingCaster> moving_casters_;
    ShadowMap map_;
};

}  // namespace plume
