#pragma once

#include "sim/shapes/box.h"
#include "sim/shapes/disc.h"
#include "sim/shapes/point.h"
#include "sim/shapes/sphere.h"

namespace plume {

/// Each one's `scatter` spreads newborn particles evenly, as offsets from the emitter's position.
using Shape = std::variant<PointShape, DiscShape, BoxShape, SphereShape>;

}  // namespace plume
