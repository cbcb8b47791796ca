#pragma once

#include "sim/air/solver/coarsening.h"

namespace plume::air {

/// The weights of two Jacobi sweeps that together are the Chebyshev smoother for eigenvalues from 1/3 to 2: those of
/// the modes that a 3D grid twice as coarse cannot hold. It damps them to a third, and needs no colouring.
inline constexpr std::array<float, 2> jacobi_weights{0.5695F, 1.7319F};

/// The coarse levels of a multigrid V-cycle. The cycle is symmetric, as a preconditioner for conjugate gradients must
/// be.
class Multigrid {
public:
    explicit Multigrid(const ActiveRegion& region);

    /// Call whenever the region's flags have changed.
    void rebuild();

    /// Adds the coarse-grid correction for `residual` to `estimate`. Overwrites `residual`.
    void correct(float* residual, float* estimate);

    /// Subtracts from `values` its mean over each sealed region. The equation is singular there: no pressure can change
    /// the mean divergence.
    void remove_null_space(ScalarField& values) const;

private:
    void restrict_to(size_t depth, float* finer_residual);
    void prolong_from(size_t depth, float* finer_estimate);

    const ActiveRegion& region_;
    std::vector<CoarseLevel> levels_;
    std::vector<std::vector<uint32_t>> sealed_regions_;
    std::vector<float> extra_values_;  ///< One for each of a level's `extra_children`.
};

}  // namespace plume::air
