#pragma once

#include <algorithm>
#include <cmath>
#include "core/math/vectors.h"

namespace plume {

/// The acceleration of a critically damped spring over one step, by the implicit midpoint rule. `offset` is from its
/// rest point half-way through the step, and `velocity` is relative to that point.
inline Vec3 damped_spring(double stiffness, double seconds, const Vec3& offset, const Vec3& velocity) {
    // At this limit it settles in two steps. A stiffer one would ring.
    const double frequency = std::min(std::sqrt(std::max(stiffness, 0.0)), 2 / seconds);
    const double implicit = 1 + 0.5 * frequency * seconds;
    return -frequency * (frequency * offset + 2.0 * velocity) / (implicit * implicit);
}

}  // namespace plume
