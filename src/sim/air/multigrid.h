#pragma once

#include "sim/air/coarsening.h"

namespace plume::air {

/// The coarse part of a V-cycle with red-black Gauss-Seidel sweeps. It is symmetric, as conjugate gradients need.
class Multigrid {
public:
    explicit Multigrid(const Grid& grid);

    /// Adds to `estimate` the smooth part of its error, given its residual.
    void correct(const float* residual, float* estimate);

    /// Takes from `values` its mean over each sealed pocket. No pressure can change that mean of the divergence.
    void level_pockets(Layer& values) const;

private:
    struct Work {
        std::vector<float> wanted;
        std::vector<float> estimate;
        std::vector<float> residual;
    };

    void descend(size_t depth, const float* finer_residual);
    void ascend(size_t depth, float* finer_estimate);
    void relax(size_t depth, bool black);

    std::vector<CoarseLevel> levels_;
    std::vector<Work> work_;
    std::vector<std::vector<uint32_t>> pockets_;
};

}  // namespace plume::air
