#pragma once

#include "sim/air/volume/displacement.h"
#include "sim/air/volume/wall_fit.h"

namespace plume::air {

/// What a snapshot reads of a `GasSimulation`.
struct GasState {
    const GasGrid& gas;
    const TextureCoordinates& coordinates;
    const GasFlow& flow;
    const CombustionModel& model;
    const GasThresholds& thresholds;
    const WallFit& wall_fit;
};

/// A copy of the gas to draw or export, with its velocity at the cells' centres. It is advected `seconds_ago` back in
/// time, given its smallest billows, and fitted to the walls.
Volume take_snapshot(const GasState& state, double seconds_ago);

/// The cells that the bricks cover. `low` is above `high` if there are none.
CellBox cell_bounds(const GasGrid& gas);

}  // namespace plume::air
