#pragma once

#include "geometry/shapes/model_surface.h"
#include "sim/emit/shapes/box.h"
#include "sim/emit/shapes/cone.h"
#include "sim/emit/shapes/disc.h"
#include "sim/emit/shapes/line.h"
#include "sim/emit/shapes/mesh.h"
#include "sim/emit/shapes/picture.h"
#include "sim/emit/shapes/point.h"
#include "sim/emit/shapes/ring.h"
#include "sim/emit/shapes/shape_sampler.h"
#include "sim/emit/shapes/sphere.h"

namespace plume {

/// The emitter shapes. Each one's `sample` spreads newborn particles uniformly, as offsets from the emitter's position.
/// A shape with an outward normal also has `normal_at(offset)`. One that precomputes tables has instead a
/// `make_sampler()` that returns a `ShapeSampler`.
using Shape = std::variant<PointShape, DiscShape, BoxShape, SphereShape, RingShape, LineShape, ConeShape, MeshShape,
                           ModelSurface, ImageShape, TextShape>;

/// Empty for a `ModelSurface`, which changes with time and has a `SurfaceSampler` (model.h).
ShapeSampler make_shape_sampler(const Shape& shape);

/// Empty unless it is an image or a text.
std::optional<Picture> picture_of(const Shape& shape);
/// Whether it is a picture that is not all white.
bool has_colors(const Shape& shape);

}  // namespace plume
