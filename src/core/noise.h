#pragma once

#include <cstdint>

#include "core/vectors.h"

namespace plume {

/// Smooth noise from -1 to 1, with features about one unit wide and finer octaves on top.
double fractal_noise(Vec3 point, int octaves, uint32_t seed);

}  // namespace plume
