#pragma once

#include "geometry/rigid_motion.h"
#include "geometry/shapes/box.h"
#include "geometry/shapes/mesh.h"
#include "geometry/shapes/plane.h"
#include "geometry/shapes/polygon.h"
#include "geometry/shapes/sphere.h"
#include "geometry/shapes/tube.h"
#include "sim/collide/response.h"
#include "sim/emitter_filter.h"

namespace plume {

/// The shapes that a collider can have, plus any `Others` that are only drawn.
template <class... Others>
using SurfaceShape = std::variant<Plane, Polygon, Tube, Box, Sphere, Mesh, Others...>;

/// The settings of one collider, as the scene gives them.
struct Collider {
    SurfaceShape<> geometry;
    std::string name;
    std::optional<Response> response;
    EmitterFilter affects;
    RigidMotion motion;

    Fields fields();
    void check(Diagnostics& diagnostics) const;

    /// These three return the geometry with a constant `motion` applied. Animated geometry stays in its local frame.
    Facets facets() const;
    std::optional<Plane> infinite_plane() const;
    std::optional<Sphere> sphere() const;
};

}  // namespace plume
