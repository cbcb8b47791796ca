#pragma once

#include "sim/air/volume/gas_advection.h"
#include "sim/air/volume/wall_fit.h"

namespace plume::air {

/// A copy of the gas to draw or export, advected `seconds_ago` back in time, with its velocity at the cells' centres.
Volume take_snapshot(const GasGrid& gas, const GasFlow& flow, const GasThresholds& thresholds, const WallFit& wall_fit,
                     const VolumeMaterial& material, double seconds_ago);

}  // namespace plume::air
