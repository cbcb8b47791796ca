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

    /// Whether it is a model that is swept vertex by vertex (deforming/). `simplify_model` spares most models that.
    bool deforms() const { return std::holds_alternative<ModelSurface>(geometry); }
    /// The same, if `surface` is of the same model.
    bool deforms_with(const AnimatedSurface& surface) const;
    bool moves() const { return deforms() || !motion.is_static(); }
    /// Makes a model that stands still, or that moves as one rigid body, a mesh.
    void simplify_model();

    /// These three return the geometry with a constant `motion` applied. Animated geometry stays in its local frame.
    /// The facets' shading normals are not to be used.
    Facets facets() const;
    std::optional<Plane> infinite_plane() const;
    std::optional<Sphere> sphere() const;
};

}  // namespace plume
