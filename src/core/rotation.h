#pragma once

#include <glm/mat3x3.hpp>

#include "core/portable_math.h"
#include "core/vectors.h"

namespace plume {

using Rotation = glm::dmat3;

/// From Euler angles in degrees, about world X, then Y, then Z.
inline Rotation rotation_of(const Vec3& degrees) {
    Rotation whole(1.0);
    for (int axis = 0; axis < 3; ++axis) {
        const int from = (axis + 1) % 3;
        const int to = (axis + 2) % 3;
        Rotation turn(1.0);
        turn[from][from] = turn[to][to] = portable::cos_turns(degrees[axis] / 360);
        turn[from][to] = portable::sin_turns(degrees[axis] / 360);
        turn[to][from] = -turn[from][to];
        whole = turn * whole;
    }
    return whole;
}

}  // namespace plume
