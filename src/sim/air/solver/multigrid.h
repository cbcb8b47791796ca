#pragma once

#include "sim/air/solver/coarsening.h"

namespace plume::air {

/// The coarse levels of a multigrid V-cycle, with red-black Gauss-Seidel smoothing. The cycle is symmetric, as a
/// preconditioner for conjugate gradients must be.
class Multigrid {
public:
    explicit Multigrid(const MacGrid& grid);

    /// Adds the coarse-grid correction for `residual` to `estimate`.
    void correct(const float* residual, float* estimate);

    /// Subtracts from `values` its mean over each sealed region. The equation is singular there: no pressure can change
    /// the mean divergence.
    void remove_null_space(ScalarField& values) const;

private:
    struct LevelVectors {
        std::vector<float> rhs;
        std::vector<float> estimate;
        std::vector<float> residual;
    };

    void restrict_and_smooth(size_t depth, const float* finer_residual);
    void smooth_and_prolong(size_t depth, float* finer_estimate);
    /// One Gauss-Seidel sweep over the nodes of one colour.
    void relax(size_t depth, bool black);

    std::vector<CoarseLevel> levels_;
    std::vector<LevelVectors> vectors_;
    std::vector<std::vector<uint32_t>> sealed_regions_;
};

}  // namespace plume::air
