#pragma once

#include "sim/air/grid/moving_walls.h"
#include "sim/air/solver/multigrid.h"

namespace plume::air {

/// What closed faces hold: minus `wind`, plus the wall's velocity on those of `moving`.
struct WallVelocities {
    glm::vec3 wind{0.0F};
    std::span<const MovingWalls::Face> moving;
};

/// Makes the velocity divergence-free by solving the pressure Poisson equation with a fixed number of multigrid-
/// preconditioned conjugate gradient (MGPCG) iterations. Pressure is scaled to m/s, so that its difference across a
/// face is the velocity change. It is zero outside the active region.
///
/// Half of the pressure acts before advection and half after. Projecting only afterwards would drain energy from
/// vortices in each step (Zehnder, Narain and Thomaszewski, "An advection-reflection solver", 2018).
class PressureProjection {
public:
    static constexpr int max_iterations = 3;

    explicit PressureProjection(const ActiveRegion& region, int iterations = max_iterations);

    /// Call whenever the region's flags have changed.
    void rebuild();

    /// Applies the first half, predicted from earlier projections.
    void apply_mean_pressure(const VectorField& velocity, VectorField& result) const;

    /// Projects `velocity` so that each cell's net outflow, summed over its faces in m/s, is `target_divergence`.
    /// Overwrites `scratch`, which like `projected` must be zero outside the region.
    void project(const VectorField& velocity, const ScalarField& target_divergence, const WallVelocities& walls,
                 VectorField& projected, VectorField& scratch);

    /// A running average of past pressures, and the solve's initial guess. The only state kept between projections.
    ScalarField& mean_pressure() { return mean_pressure_; }
    const ScalarField& mean_pressure() const { return mean_pressure_; }

    /// A weighted sum of the first `count` of some fields.
    struct Combination {
        std::array<const float*, max_iterations> fields{};
        std::array<float, max_iterations> weights{};
        int count = 0;
    };

private:
    /// Returns the correction to the mean pressure, as a combination of `preconditioned`.
    Combination solve(float* residual, float* scratch, VectorField& preconditioned);
    /// Applies one V-cycle to `residual`. Writes `result`, and returns its dot product with the residual.
    double precondition(const float* residual, float* scratch, float* result);
    /// Sums `range_sum(range)` over the region in a fixed order, so the result does not depend on the threads.
    template <class RangeSum>
    double sum_over_ranges(const RangeSum& range_sum);

    const ActiveRegion& region_;
    int iterations_;
    Multigrid multigrid_;
    ScalarField mean_pressure_;
    std::vector<double> sums_;
};

}  // namespace plume::air
