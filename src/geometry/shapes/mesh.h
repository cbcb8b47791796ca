#pragma once

#include "core/fields/fields.h"
#include "geometry/facet.h"

namespace plume {

struct Mesh {
    static constexpr std::string_view type = "mesh";
    static constexpr std::string_view about = "The faces of a mesh file, open or closed: scaled, rotated, then moved.";
    MeshFile file;
    Vec3 position{0.0};
    Vec3 rotation{0.0};
    Vec3 scale{1.0};
    double crease_angle = 40;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
    /// In world space, wound as in the file.
    Facets facets() const;
    /// The same without shading normals, which take most of the time.
    Facets unshaded_facets() const;
};

}  // namespace plume
