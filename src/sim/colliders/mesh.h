#pragma once

#include "core/facet.h"
#include "core/fields.h"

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
    void check(Findings& findings) const;
    /// In world space, wound as in the file.
    Facets facets() const;
};

}  // namespace plume
