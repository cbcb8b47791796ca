#pragma once

#include <cstdint>

#include "geometry/facet.h"
#include "geometry/triangle.h"

namespace plume {

/// An indexed, welded triangle mesh.
struct TriangleMesh {
    std::vector<Vec3> points;                        ///< No two are equal, and each is a corner of some triangle.
    std::vector<std::array<uint32_t, 3>> triangles;  ///< Indices into `points`, wound as in the file.

    Triangle triangle(size_t index) const {
        return {points[triangles[index][0]], points[triangles[index][1]], points[triangles[index][2]]};
    }
};

/// The triangles, without shading normals.
Facets flat_facets(const TriangleMesh& mesh);

/// The triangles, with normals that are smooth across all bends of less than `crease_degrees`. Neighbours may be
/// wound opposite ways.
Facets shaded_facets(const TriangleMesh& mesh, double crease_degrees);

}  // namespace plume
