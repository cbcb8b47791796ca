#pragma once

/// The props' surfaces as facets, for the passes that draw them and for those that take shadows from them.

#include <span>

#include "stage/world.h"

namespace plume {

/// Whether it is a plane without edges.
bool is_infinite(const Prop& prop);

/// The facets, in world space, that cast shadows and never move. In a crowded world they are coarser than the props.
Facets static_shadow_casters(const World& world);

/// A prop that moves and casts a shadow, at the same level of detail.
struct MovingCaster {
    Facets facets;  ///< In its local space.
    AnimatedTransform transform;
    std::shared_ptr<const AnimatedSurface> surface;  ///< Its animated parts join the facets. Null unless it is a model.
};
std::vector<MovingCaster> moving_shadow_casters(const World& world);
/// All their facets at one time, in world space.
Facets pose_casters(std::span<const MovingCaster> casters, double time);
/// Encloses every pose of the moving shadow casters.
Bounds moving_caster_bounds(const World& world);

}  // namespace plume
