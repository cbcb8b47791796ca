#pragma once

#include "geometry/volume/sparse_grid.h"
#include "sim/air/grid/mac_grid.h"
#include "sim/air/volume/combustion_model.h"
#include "sim/forces/curl_noise.h"

namespace plume::air {

/// What the gas does to the air:
/// - Hot gas rises, and burning gas expands.
/// - Disturbance: noise pushes the edges of moving gas, which then roll up into billows on billows.
/// - Shredding: the hot side of a flame's edge is pulled inward and the cool side pushed out, which tears off tongues.
class GasForces {
public:
    GasForces(const CombustionModel& model, const MacGrid& grid, RandomKey key);

    /// `means` has the channels of `CellMean`.
    void apply(const SparseGrid& means, double time, double seconds, VectorField& velocity,
               ScalarField& target_divergence) const;

private:
    void apply_to_tile(const SparseGrid& means, size_t tile, double time, double seconds, VectorField& velocity,
                       ScalarField& target_divergence) const;

    const CombustionModel& model_;
    const MacGrid& grid_;
    double eddy_size_;  ///< Of the disturbance, in metres.
    CurlNoise noise_;
};

}  // namespace plume::air
