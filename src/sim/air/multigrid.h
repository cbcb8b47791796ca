#pragma once

#include "sim/air/coarsening.h"

namespace plume::air {

/// The coarse levels of a multigrid V-cycle, with red-black Gauss-Seidel smoothing. The cycle is symmetric, as a
/// preconditioner for conjugate gradients must be.
class Multigrid {
public:
    explicit Multigrid(const Grid& grid);

    /// Adds the coarse-grid correction for `residual` to `estimate`.
    void correct(const float* residual, float* estimate);

    /// Subtracts from `values` its mean over each sealed region. The equation is singular there: no pressure can change
    /// the mean divergence.
    void level_pockets(Layer& values) const;

private:
    struct Work {
        std::vector<float> wanted;
        std::vector<float> estimate;
        std::vector<float> residual;
    };

    void descend(size_t depth, const float* finer_residual);
    void ascend(size_t depth, float* finer_estimate);
    /// One Gauss-Seidel sweep over the nodes of one colour.
    void relax(size_t depth, bool black);

    std::vector<CoarseLevel> levels_;
    std::vector<Work> work_;
    std::vector<std::vector<uint32_t>> pockets_;
};

}  // namespace plume::air
