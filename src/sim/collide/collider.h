#pragma once

#include "geometry/rigid_motion.h"
#include "geometry/shapes/surface_shape.h"
#include "sim/collide/response.h"
#include "sim/emitter_filter.h"

namespace plume {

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
    /// The facets' shading normals are not to be used.
    Facets facets() const;
    std::optional<Plane> infinite_plane() const;
    std::optional<Sphere> sphere() const;
};

}  // namespace plume
