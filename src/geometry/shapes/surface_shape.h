#pragma once

/// Geometry that the simulation and the renderer share. Start here: each shape holds its scene fields, and tessellates
/// itself into `Facets` (facet.h). rigid_motion.h animates a shape, and bvh.h searches among boxes.

#include <variant>

#include "geometry/shapes/box.h"
#include "geometry/shapes/mesh.h"
#include "geometry/shapes/model_surface.h"
#include "geometry/shapes/plane.h"
#include "geometry/shapes/polygon.h"
#include "geometry/shapes/sphere.h"
#include "geometry/shapes/tube.h"

namespace plume {

/// The shapes that a collider can have, plus any `Others` that are only drawn.
template <class... Others>
using SurfaceShape = std::variant<Plane, Polygon, Tube, Box, Sphere, Mesh, ModelSurface, Others...>;

}  // namespace plume
