#pragma once

#include "gl/mesh.h"
#include "render/world.h"
#include "splat/view.h"

namespace plume {

/// The world's surfaces, as shaders/geometry.vert reads them.
struct Geometry {
    /// Endless surfaces are finest round what `view` looks at.
    Geometry(const World& world, const View& view);

    gl::Mesh solids;
    gl::Mesh endless_solids;  ///< They cast no shadows, or one above the scene would leave it dark.
    gl::Mesh ground;
    gl::Mesh panes;
};

/// The surfaces that cast shadows.
Facets solid_facets(const World& world);

}  // namespace plume
