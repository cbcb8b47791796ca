#pragma once

#include "geometry/triangle_mesh.h"

namespace plume {

/// A mesh with fewer triangles that stays within about `max_error` of `mesh`, by meshoptimizer's quadric edge collapse.
/// Its points are among those of `mesh`. If all of it would collapse, `mesh` is returned.
TriangleMesh simplify(const TriangleMesh& mesh, double max_error);

}  // namespace plume
