#pragma once

/// The props' surfaces as facets, for the passes that draw them and for those that take shadows from them.

#include "stage/world.h"

namespace plume {

/// Whether it is a plane without edges.
bool is_infinite(const Prop& prop);

/// The facets, in world space, that cast shadows and never move. In a crowded world they are coarser than the props.
Facets static_shadow_casters(const World& world);
/// Encloses every pose of the moving shadow casters.
Bounds moving_caster_bounds(const World& world);

}  // namespace plume
