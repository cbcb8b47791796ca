#pragma once

#include <functional>

#include "sim/random.h"

namespace plume {

/// Samples an emitter's shape for a block of newborn particles. `normals` may be null, and are not normalized.
using Scatter = std::function<void(const Dice& dice, Columns& offsets, Columns* normals)>;

}  // namespace plume
