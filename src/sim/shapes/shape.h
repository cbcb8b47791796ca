#pragma once

#include "sim/shapes/box.h"
#include "sim/shapes/cone.h"
#include "sim/shapes/disc.h"
#include "sim/shapes/line.h"
#include "sim/shapes/mesh.h"
#include "sim/shapes/point.h"
#include "sim/shapes/ring.h"
#include "sim/shapes/scatter.h"
#include "sim/shapes/sphere.h"

namespace plume {

/// The emitter shapes. Each one's `sample` spreads newborn particles uniformly, as offsets from the emitter's position.
/// A shape with an outward normal also has `normal_at(offset)`. One that precomputes tables has instead a
/// `make_sampler()` that returns a `ShapeSampler`.
using Shape = std::variant<PointShape, DiscShape, BoxShape, SphereShape, RingShape, LineShape, ConeShape, MeshShape>;

Scatter scatter_of(const Shape& shape);

}  // namespace plume
