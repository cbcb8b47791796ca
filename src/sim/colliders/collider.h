#pragma once

#include "sim/affects.h"
#include "sim/colliders/box.h"
#include "sim/colliders/mesh.h"
#include "sim/colliders/movement.h"
#include "sim/colliders/plane.h"
#include "sim/colliders/polygon.h"
#include "sim/colliders/response.h"
#include "sim/colliders/sphere.h"
#include "sim/colliders/tube.h"

namespace plume {

/// The shapes that a collider can have, plus any `Others` that are only drawn.
template <class... Others>
using Form = std::variant<Plane, Polygon, Tube, Box, Sphere, Mesh, Others...>;

/// The settings of one collider, as the scene gives them.
struct Collider {
    Form<> geometry;
    std::string name;
    std::optional<Response> response;
    Affects affects;
    Movement motion;

    Fields fields();
    void check(Findings& findings) const;

    /// These three return the geometry with a constant `motion` applied. Animated geometry stays in its local frame.
    Facets facets() const;
    std::optional<Plane> endless_plane() const;
    std::optional<Sphere> sphere() const;
};

}  // namespace plume
