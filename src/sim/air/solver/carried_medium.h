#pragma once

#include <vector>

#include "sim/air/solver/advection.h"

namespace plume::air {

/// Something that the air carries and that pushes back on it, as burning gas does. `FluidSolver` calls these in order
/// in each substep, with the substep's start and length in seconds.
class CarriedMedium {
public:
    virtual ~CarriedMedium() = default;

    /// `velocity` is divergence-free and relative to `wind`.
    virtual void advect(const VectorField& velocity, const Vec3& wind, double time, double seconds) = 0;
    /// Adds its forces to `velocity` and its expansion to `target_divergence`, before the projection.
    virtual void react(double time, double seconds, VectorField& velocity, ScalarField& target_divergence) = 0;
    /// Kinematic, in m²/s.
    virtual double viscosity() const { return 0; }
    /// Boxes within the grid that cover all of the medium, and all that `react` wrote. They may overlap.
    virtual const std::vector<CellBox>& occupied_cells() const = 0;
};

}  // namespace plume::air
