#pragma once

#include "sim/air/grid/mac_grid.h"
#include "sim/air/volume/ambient_flow.h"
#include "sim/air/volume/gas_grid.h"

namespace plume::air {

/// The velocity that carries the gas, on the faces of the air's cells.
struct GasFlow {
    const MacGrid& grid;
    const VectorField& velocity;  ///< Relative to the wind.
    glm::vec3 wind;
    glm::vec3 solved_wind;  ///< The wind when `velocity` was solved, which a closed face's value is relative to.
    AmbientFlow& ambient;
    double diffusivity = 0;  ///< In m²/s.

    /// In m/s. `ambient` must have evaluated the cells on both sides.
    [[gnu::always_inline]] float at_face(int axis, size_t index) const {
        if (!grid.has(index, flag::open_face(axis))) return velocity[axis][index] + solved_wind[axis];
        const float own = velocity[axis][index] + wind[axis];
        const VectorField* added = ambient.velocity();
        return added == nullptr ? own
                                : own + 0.5F * ((*added)[axis][index] + (*added)[axis][index - grid.stride(axis)]);
    }
};

/// For each channel, the value that a brick must reach somewhere to be stored.
using GasThresholds = std::array<float, VolumeChannel::blue + 1>;

/// Moves the gas along one axis for `seconds`, which may be negative, and adds the bricks that it flows into.
///
/// The scheme is finite-volume: third-order upwind fluxes (Leonard's QUICKEST) under his universal limiter. No flux
/// crosses a closed face, and smoke is conserved. Each row of bricks is copied to a buffer that stays in cache, and
/// takes as many passes there as its own fastest face needs. Diffusion follows there, if the flow has any.
void advect_gas(const GasFlow& flow, int axis, double seconds, const GasThresholds& thresholds, GasGrid& gas);

}  // namespace plume::air
