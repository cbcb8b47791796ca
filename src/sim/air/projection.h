#pragma once

#include "sim/air/multigrid.h"

namespace plume::air {

/// Makes the velocity divergence-free by solving the pressure Poisson equation with a fixed number of multigrid-
/// preconditioned conjugate gradient (MGPCG) iterations. Pressure is scaled to m/s, so that its difference across a
/// face is the velocity change. It is zero outside the box.
///
/// Half of the pressure acts before advection and half after. Projecting only afterwards would drain energy from
/// vortices in each step (Zehnder, Narain and Thomaszewski, "An advection-reflection solver", 2018).
class Projection {
public:
    explicit Projection(const Grid& grid);

    /// Applies the first half, predicted from earlier projections.
    void anticipate(const Layers& velocity, Layers& pushed) const;

    /// Projects `velocity` so that each cell's net outflow, summed over its faces in m/s, is `target_divergence`.
    void project(const Layers& velocity, const Layer& outflow, Layers& projected);

    /// A running average of past pressures, and the solve's initial guess. The only state kept between projections.
    Layer& foretold() { return foretold_; }
    const Layer& foretold() const { return foretold_; }

private:
    void solve();
    /// Applies one V-cycle to the residual. Writes `preconditioned_`, and returns its dot product with the residual.
    double precondition();
    /// Sums `range_sum(range)` over the grid in a fixed order, so the result does not depend on the threads.
    template <class Part>
    double sum_over_runs(const Part& part);
    void subtract_gradient(const Layers& velocity, const Layer& pressure, Layers& result) const;

    const Grid& grid_;
    Multigrid multigrid_;
    Layer foretold_;
    Layer pressure_;
    Layer residual_;
    Layer estimate_;
    Layer direction_;
    Layer spare_;
    std::vector<double> sums_;
};

}  // namespace plume::air
