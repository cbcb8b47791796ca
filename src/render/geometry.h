#pragma once

#include "gl/mesh.h"
#include "render/world.h"
#include "splat/view.h"

namespace plume {

/// The world's surfaces, as shaders/geometry.vert reads them.
struct Geometry {
    /// Endless surfaces are finest near the camera of `view`.
    Geometry(const World& world, const View& view);

    /// No surface is nearer to `point` than this.
    double clearance(const Vec3& point) const;

    gl::Mesh solids;
    gl::Mesh endless_solids;  ///< They cast no shadows, or one above the scene would leave it dark.
    gl::Mesh ground;
    gl::Mesh panes;
    Facets all;
};

/// The surfaces that cast shadows.
Facets solid_facets(const World& world);

}  // namespace plume
