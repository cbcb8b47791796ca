#pragma once

#include "sim/air/volume/combustion_model.h"
#include "sim/air/volume/texture_coordinates.h"

namespace plume::air {

/// Adds the billows that are too small for the air's cells, to a copy of the gas: its edges are moved in and out by up
/// to two voxels, by noise that travels with it. Gas at rest or beside a wall stays as it is.
///
/// The displacement is a morphological dilation or erosion, which keeps an edge as sharp as it was.
GasGrid displace_edges(const GasGrid& gas, const GasFlow& flow, const TextureCoordinates& coordinates,
                       const CombustionModel& model);

}  // namespace plume::air
