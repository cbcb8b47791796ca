#pragma once

#include "sim/air/volume/absorbing_layer.h"
#include "sim/air/volume/combustion_model.h"
#include "sim/air/volume/gas_advection.h"

namespace plume::air {

/// The channels of a sparse grid with the mean of the gas over each of the air's cells.
struct CellMean {
    enum : int {
        density,
        temperature,
        burnt,  ///< The fuel that the substep used.
        count
    };
};

/// The inputs of one substep's reaction.
struct Reaction {
    const CombustionModel& model;
    const AbsorbingLayer& layer;
    const GasThresholds& thresholds;
    double seconds;
    double speed;  ///< The typical speed at which gas crosses the absorbing layer, in m/s.
};

/// Burns fuel into heat and soot, cools the gas and thins the smoke. Then removes the bricks that hold nothing, and
/// fits `means` (which has the air's resolution) to the others.
void react_gas(const Reaction& reaction, GasGrid& gas, SparseGrid& means);

}  // namespace plume::air
