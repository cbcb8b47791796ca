#pragma once

#include <functional>

#include "sim/particles/rng.h"

namespace plume {

/// Samples an emitter's shape for a block of newborn particles. `normals` may be null, and are not normalized.
using ShapeSampler = std::function<void(const Rng& rng, Column3& offsets, Column3* normals)>;

}  // namespace plume
