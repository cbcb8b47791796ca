#include "sim/air/multigrid.h"

namespace plume::air {
namespace {

template <class Body>
void for_nodes(size_t begin, size_t end, const Body& body) {
    constexpr size_t share = 1024;
    const auto run = [&](size_t number) {
        const size_t first = begin + number * share;
        for (size_t node = first; node < std::min(first + share, end); ++node) body(node);
    };
    if (end - begin <= share) return run(0);
    parallel_for((end - begin + share - 1) / share, run);
}

/// Away from walls and the box's sides every list has `usual_length` items, and that case is unrolled.
template <size_t usual_length, class Item, class Visit>
inline void for_items(std::span<const Item> items, const Visit& visit) {
    if (items.size() == usual_length) {
#pragma GCC unroll 8
        for (size_t i = 0; i < usual_length; ++i) visit(items[i]);
    } else {
        for (const Item& item : items) visit(item);
    }
}

inline float pull_of_neighbours(const CoarseLevel& level, const float* estimate, size_t node) {
    float sum = 0;
    for_items<6>(level.neighbours[node], [&](const auto& other) { sum += other.weight * estimate[other.node]; });
    return sum;
}

/// Each level has an eighth of the nodes, so extra sweeps are cheap there. They carry pressure through narrow gaps.
size_t sweeps_at(size_t depth) {
    return std::min(size_t{1} << depth, size_t{8});
}

}  // namespace

Multigrid::Multigrid(const Grid& grid) : levels_(coarse_levels(grid)), pockets_(sealed_pockets(levels_)) {
    for (const CoarseLevel& level : levels_) {
        const std::vector<float> zeros(level.size());
        work_.push_back({zeros, zeros, zeros});
    }
}

void Multigrid::correct(const float* residual, float* estimate) {
    for (size_t depth = 0; depth < levels_.size(); ++depth) {
        descend(depth, depth == 0 ? residual : work_[depth - 1].residual.data());
    }
    for (size_t depth = levels_.size(); depth-- > 0;) {
        ascend(depth, depth == 0 ? estimate : work_[depth - 1].estimate.data());
    }
}

void Multigrid::descend(size_t depth, const float* finer_residual) {
    const CoarseLevel& level = levels_[depth];
    Work& work = work_[depth];
    for_nodes(0, level.size(), [&](size_t node) {
        float sum = 0;
        for_items<8>(level.children[node], [&](uint32_t child) { sum += finer_residual[child]; });
        work.wanted[node] = sum;
        work.estimate[node] = sum * level.inverse_diagonal[node];  // for red nodes, the first sweep from zero
    });
    relax(depth, true);
    for (size_t sweep = 1; sweep < sweeps_at(depth); ++sweep) {
        relax(depth, false);
        relax(depth, true);
    }
    // Black nodes have just been solved, so their residuals stay zero.
    for_nodes(0, level.red_count, [&](size_t node) {
        const float inverse = level.inverse_diagonal[node];
        const float supply = work.wanted[node] + pull_of_neighbours(level, work.estimate.data(), node);
        work.residual[node] = inverse > 0 ? supply - work.estimate[node] / inverse : 0;
    });
}

void Multigrid::ascend(size_t depth, float* finer_estimate) {
    for (size_t sweep = 0; sweep < sweeps_at(depth); ++sweep) {
        relax(depth, true);
        relax(depth, false);
    }
    const CoarseLevel& level = levels_[depth];
    for_nodes(0, level.size(), [&](size_t node) {
        const float correction = work_[depth].estimate[node];
        for_items<8>(level.children[node], [&](uint32_t child) { finer_estimate[child] += correction; });
    });
}

void Multigrid::relax(size_t depth, bool black) {
    const CoarseLevel& level = levels_[depth];
    const float* wanted = work_[depth].wanted.data();
    float* estimate = work_[depth].estimate.data();
    for_nodes(black ? level.red_count : 0, black ? level.size() : level.red_count, [&](size_t node) {
        estimate[node] = (wanted[node] + pull_of_neighbours(level, estimate, node)) * level.inverse_diagonal[node];
    });
}

void Multigrid::level_pockets(Layer& values) const {
    for (const std::vector<uint32_t>& pocket : pockets_) {
        double sum = 0;
        for (const uint32_t index : pocket) sum += values[index];
        const auto mean = static_cast<float>(sum / static_cast<double>(pocket.size()));
        for (const uint32_t index : pocket) values[index] -= mean;
    }
}

}  // namespace plume::air
