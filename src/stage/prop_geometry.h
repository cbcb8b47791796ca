#pragma once

/// The props' surfaces as facets, for the passes that draw them and for those that take shadows from them.

#include "stage/world.h"

namespace plume {

/// In the prop's local space.
Facets tessellate(const Prop& prop);
/// Whether it is a plane without edges.
bool is_infinite(const Prop& prop);
/// Appends `facets`, moved by `pose`, to `result`.
void append_transformed(const Facets& facets, const Pose& pose, Facets& result);

/// The facets, in world space, that cast shadows and never move.
Facets static_shadow_casters(const World& world);
/// Encloses every pose of the moving shadow casters.
Bounds moving_caster_bounds(const World& world);

}  // namespace plume
