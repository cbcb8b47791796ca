#pragma once

#include "sim/air/solver/multigrid.h"

namespace plume::air {

/// Makes the velocity divergence-free by solving the pressure Poisson equation with a fixed number of multigrid-
/// preconditioned conjugate gradient (MGPCG) iterations. Pressure is scaled to m/s, so that its difference across a
/// face is the velocity change. It is zero outside the box.
///
/// Half of the pressure acts before advection and half after. Projecting only afterwards would drain energy from
/// vortices in each step (Zehnder, Narain and Thomaszewski, "An advection-reflection solver", 2018).
class PressureProjection {
public:
    explicit PressureProjection(const MacGrid& grid);

    /// Applies the first half, predicted from earlier projections.
    void apply_mean_pressure(const VectorField& velocity, VectorField& result) const;

    /// Projects `velocity` so that each cell's net outflow, summed over its faces in m/s, is `target_divergence`.
    void project(const VectorField& velocity, const ScalarField& target_divergence, VectorField& projected);

    /// A running average of past pressures, and the solve's initial guess. The only state kept between projections.
    ScalarField& mean_pressure() { return mean_pressure_; }
    const ScalarField& mean_pressure() const { return mean_pressure_; }

private:
    void solve();
    /// Applies one V-cycle to the residual. Writes `preconditioned_`, and returns its dot product with the residual.
    double precondition();
    /// Sums `range_sum(range)` over the grid in a fixed order, so the result does not depend on the threads.
    template <class RangeSum>
    double sum_over_ranges(const RangeSum& range_sum);
    void subtract_gradient(const VectorField& velocity, const ScalarField& pressure, VectorField& result) const;

    const MacGrid& grid_;
    Multigrid multigrid_;
    ScalarField mean_pressure_;
    ScalarField pressure_;
    ScalarField residual_;
    ScalarField preconditioned_;
    ScalarField direction_;
    ScalarField scratch_;
    std::vector<double> sums_;
};

}  // namespace plume::air
