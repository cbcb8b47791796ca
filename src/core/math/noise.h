#pragma once

#include <cstdint>

#include "core/math/vectors.h"

namespace plume {

/// Fractal (fBm) value noise from -1 to 1. The first octave's features are about one unit wide.
double fractal_noise(Vec3 point, int octaves, uint32_t seed);

}  // namespace plume
