#pragma once

#include <glm/mat3x3.hpp>

#include "core/math/portable_math.h"
#include "core/math/vectors.h"

namespace plume {

using Rotation = glm::dmat3;

/// From Euler angles in degrees, about world X, then Y, then Z.
inline Rotation euler_rotation(const Vec3& degrees) {
    Rotation result(1.0);
    for (int axis = 0; axis < 3; ++axis) {
        const int from = (axis + 1) % 3;
        const int to = (axis + 2) % 3;
        Rotation axis_rotation(1.0);
        axis_rotation[from][from] = axis_rotation[to][to] = portable::cos_turns(degrees[axis] / 360);
        axis_rotation[from][to] = portable::sin_turns(degrees[axis] / 360);
        axis_rotation[to][from] = -axis_rotation[from][to];
        result = axis_rotation * result;
    }
    return result;
}

}  // namespace plume
