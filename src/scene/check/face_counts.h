#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// The number of triangles and quads in a scene, counted without tessellating anything.
struct FaceCounts {
    double collision = 0;  ///< Of colliders. A sphere is analytic and counts as one.
    double drawn = 0;      ///< Of props and visible colliders.
};

/// Both require a scene with no errors.
FaceCounts count_faces(const Scene& scene);
void check_face_limits(const Scene& scene, Diagnostics& diagnostics);

}  // namespace plume
