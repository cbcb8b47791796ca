#include "sim/air/solver/multigrid.h"

namespace plume::air {
namespace {

template <class Body>
void parallel_for_nodes(size_t begin, size_t end, const Body& body) {
    constexpr size_t chunk_size = 1024;
    const auto run_chunk = [&](size_t chunk) {
        const size_t first = begin + chunk * chunk_size;
        for (size_t node = first; node < std::min(first + chunk_size, end); ++node) body(node);
    };
    if (end - begin <= chunk_size) return run_chunk(0);
    parallel_for((end - begin + chunk_size - 1) / chunk_size, run_chunk);
}

/// Away from walls and the box's sides every list has `usual_length` items, and that case is unrolled.
template <size_t usual_length, class Item, class Visit>
inline void for_each_unrolled(std::span<const Item> items, const Visit& visit) {
    if (items.size() == usual_length) {
#pragma GCC unroll 8
        for (size_t i = 0; i < usual_length; ++i) visit(items[i]);
    } else {
        for (const Item& item : items) visit(item);
    }
}

inline float neighbour_sum(const CoarseLevel& level, const float* estimate, size_t node) {
    float sum = 0;
    for_each_unrolled<6>(level.neighbours[node],
                         [&](const auto& other) { sum += other.weight * estimate[other.node]; });
    return sum;
}

/// Each level has an eighth of the nodes, so extra sweeps are cheap there. They carry pressure through narrow gaps.
size_t sweeps_at(size_t depth) {
    return std::min(size_t{1} << depth, size_t{8});
}

}  // namespace

Multigrid::Multigrid(const MacGrid& grid)
    : levels_(build_coarse_levels(grid)), sealed_regions_(find_sealed_regions(levels_)) {
    for (const CoarseLevel& level : levels_) {
        const std::vector<float> zeros(level.size());
        vectors_.push_back({zeros, zeros, zeros});
    }
}

void Multigrid::correct(const float* residual, float* estimate) {
    for (size_t depth = 0; depth < levels_.size(); ++depth) {
        restrict_and_smooth(depth, depth == 0 ? residual : vectors_[depth - 1].residual.data());
    }
    for (size_t depth = levels_.size(); depth-- > 0;) {
        smooth_and_prolong(depth, depth == 0 ? estimate : vectors_[depth - 1].estimate.data());
    }
}

void Multigrid::restrict_and_smooth(size_t depth, const float* finer_residual) {
    const CoarseLevel& level = levels_[depth];
    LevelVectors& vectors = vectors_[depth];
    parallel_for_nodes(0, level.size(), [&](size_t node) {
        float sum = 0;
        for_each_unrolled<8>(level.children[node], [&](uint32_t child) { sum += finer_residual[child]; });
        vectors.rhs[node] = sum;
        vectors.estimate[node] = sum * level.inverse_diagonal[node];  // for red nodes, the first sweep from zero
    });
    relax(depth, true);
    for (size_t sweep = 1; sweep < sweeps_at(depth); ++sweep) {
        relax(depth, false);
        relax(depth, true);
    }
    // Black nodes have just been solved, so their residuals stay zero.
    parallel_for_nodes(0, level.red_count, [&](size_t node) {
        const float inverse = level.inverse_diagonal[node];
        const float rhs_plus_neighbours = vectors.rhs[node] + neighbour_sum(level, vectors.estimate.data(), node);
        vectors.residual[node] = inverse > 0 ? rhs_plus_neighbours - vectors.estimate[node] / inverse : 0;
    });
}

void Multigrid::smooth_and_prolong(size_t depth, float* finer_estimate) {
    for (size_t sweep = 0; sweep < sweeps_at(depth); ++sweep) {
        relax(depth, true);
        relax(depth, false);
    }
    const CoarseLevel& level = levels_[depth];
    parallel_for_nodes(0, level.size(), [&](size_t node) {
        const float correction = vectors_[depth].estimate[node];
        for_each_unrolled<8>(level.children[node], [&](uint32_t child) { finer_estimate[child] += correction; });
    });
}

void Multigrid::relax(size_t depth, bool black) {
    const CoarseLevel& level = levels_[depth];
    const float* rhs = vectors_[depth].rhs.data();
    float* estimate = vectors_[depth].estimate.data();
    parallel_for_nodes(black ? level.red_count : 0, black ? level.size() : level.red_count, [&](size_t node) {
        estimate[node] = (rhs[node] + neighbour_sum(level, estimate, node)) * level.inverse_diagonal[node];
    });
}

void Multigrid::remove_null_space(ScalarField& values) const {
    for (const std::vector<uint32_t>& region : sealed_regions_) {
        double sum = 0;
        for (const uint32_t index : region) sum += values[index];
        const auto mean = static_cast<float>(sum / static_cast<double>(region.size()));
        for (const uint32_t index : region) values[index] -= mean;
    }
}

}  // namespace plume::air
