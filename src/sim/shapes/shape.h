#pragma once

#include "sim/shapes/box.h"
#include "sim/shapes/disc.h"
#include "sim/shapes/line.h"
#include "sim/shapes/point.h"
#include "sim/shapes/ring.h"
#include "sim/shapes/sphere.h"

namespace plume {

/// Each one's `scatter` spreads newborn particles evenly, as offsets from the emitter's position.
using Shape = std::variant<PointShape, DiscShape, BoxShape, SphereShape, RingShape, LineShape>;

}  // namespace plume
