#pragma once

#include "geometry/facet.h"

namespace plume {

/// Facets that stand in for the infinite plane through `center`: a square that extends `extent` from it, inside rings
/// that are each four times as wide as the last. One huge quad would lose its precision near the centre.
Facets tessellate_infinite_plane(const Vec3& center, const Vec3& unit_normal, double extent);

}  // namespace plume
