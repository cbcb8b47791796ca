#pragma once

#include "sim/air/sources/swept_shape.h"

namespace plume::air {

/// The narrow-band level set of a model that deforms, as the union of small balls that cover its posed surface. Unlike
/// a `MeshDistance` it needs nothing built for each pose. `shape` must have a model.
std::vector<SweptShape::SampledBrick> splat_surface(const ShapeDistance& shape, const SampleGrid& sample_grid,
                                                    std::span<const Placement> placements, double band);

}  // namespace plume::air
