#include "sim/air/solver/multigrid.h"

#include <utility>

#define HWY_TARGET_INCLUDE "sim/air/solver/multigrid.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// A level's equation, without its extra edges.
class CoarseStencil {
public:
    explicit CoarseStencil(const CoarseLevel& level)
        : weights_{level.arrays.weights[0].data(), level.arrays.weights[1].data(), level.arrays.weights[2].data()},
          strides_{1, level.stride(1), level.stride(2)},
          rhs_(level.arrays.rhs.data()),
          estimate_(level.arrays.estimate.data()) {}

    HWY_INLINE Floats estimate(size_t i) const { return load(estimate_ + i); }

    HWY_INLINE Floats rhs_plus_neighbours(size_t i) const {
        const auto along = [&](int axis) HWY_ATTR {
            const size_t stride = strides_[axis];
            return load(weights_[axis] + i) * estimate(i - stride) +
                   load(weights_[axis] + i + stride) * estimate(i + stride);
        };
        return (load(rhs_ + i) + along(0)) + (along(1) + along(2));
    }

private:
    std::array<const float*, 3> weights_;
    std::array<size_t, 3> strides_;
    const float* rhs_;
    const float* estimate_;
};

void relax_coarse_from_zero(CoarseLevel& level, float weight, GroupRange range) {
    const float* rhs = level.arrays.rhs.data();
    const float* inverse_diagonal = level.arrays.inverse_diagonal.data();
    float* to = level.arrays.estimate.data();
    for (const size_t i : VectorsOf(range))
        store(load(rhs + i) * load(inverse_diagonal + i) * broadcast(weight), to + i);
}

/// A weighted Jacobi sweep, into the scratch array.
void relax_coarse(CoarseLevel& level, float weight, GroupRange range) {
    const CoarseStencil stencil(level);
    const float* inverse_diagonal = level.arrays.inverse_diagonal.data();
    float* to = level.arrays.scratch.data();
    for (const size_t i : VectorsOf(range)) {
        store(mix(stencil.estimate(i), stencil.rhs_plus_neighbours(i) * load(inverse_diagonal + i), broadcast(weight)),
              to + i);
    }
}

void compute_coarse_residual(CoarseLevel& level, GroupRange range) {
    const CoarseStencil stencil(level);
    const float* diagonal = level.arrays.diagonal.data();
    float* to = level.arrays.scratch.data();
    for (const size_t i : VectorsOf(range))
        store(stencil.rhs_plus_neighbours(i) - load(diagonal + i) * stencil.estimate(i), to + i);
}

/// Sums each cell's eight children into its right-hand side.
void sum_children(CoarseLevel& level, const GridLayout& finer, const float* residual, GroupRange range) {
    const size_t row = finer.stride(1);
    const size_t slice = finer.stride(2);
    const float* diagonal = level.arrays.diagonal.data();
    float* rhs = level.arrays.rhs.data();
    const auto sum_pairs = [](const float* from) HWY_ATTR {
        Floats even;
        Floats odd;
        hn::LoadInterleaved2(float_tag, from, even, odd);
        return even + odd;
    };
    for (size_t group = 0; group < range.starts.size(); ++group) {
        for (size_t offset = 0; offset < group_size; offset += lanes) {
            const size_t i = range.starts[group] + offset;
            const float* child = residual + level.group_children[range.first + group] + 2 * offset;
            const Floats sum = (sum_pairs(child) + sum_pairs(child + row)) +
                               (sum_pairs(child + slice) + sum_pairs(child + slice + row));
            store(hn::IfThenElseZero(load(diagonal + i) > broadcast(0), sum), rhs + i);
        }
    }
}

/// Adds each cell's estimate to its eight children. If there are `flags`, ghost cells are left out.
void add_to_children(const CoarseLevel& level, const uint16_t* flags, float* finer_estimate, GroupRange finer_range) {
    const auto each_twice = hn::IndicesFromVec(float_tag, hn::ShiftRight<1>(iota(0)));
    for (size_t group = 0; group < finer_range.starts.size(); ++group) {
        const float* parents = level.arrays.estimate.data() + level.group_parents[finer_range.first + group];
        for (size_t offset = 0; offset < group_size; offset += lanes) {
            const size_t i = finer_range.starts[group] + offset;
            Floats correction = hn::TableLookupLanes(load(parents + offset / 2), each_twice);
            if (flags != nullptr) correction = zero_unless(load(flags + i), flag::inside, correction);
            store(load(finer_estimate + i) + correction, finer_estimate + i);
        }
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(relax_coarse_from_zero);
HWY_EXPORT(relax_coarse);
HWY_EXPORT(compute_coarse_residual);
HWY_EXPORT(sum_children);
HWY_EXPORT(add_to_children);

/// Each level has an eighth of the nodes, so extra sweeps are cheap there. They carry pressure through narrow gaps.
size_t sweeps_at(size_t depth) {
    return std::min(size_t{2} << depth, size_t{16});
}

void relax(CoarseLevel& level, float weight) {
    CoarseLevel::Arrays& arrays = level.arrays;
    level.node_groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(relax_coarse)(level, weight, range);
    });
    for (const CoarseLevel::ExtraEdge& edge : level.extra_edges) {
        const float gain = weight * edge.weight;
        arrays.scratch[edge.lower] += gain * arrays.inverse_diagonal[edge.lower] * arrays.estimate[edge.upper];
        arrays.scratch[edge.upper] += gain * arrays.inverse_diagonal[edge.upper] * arrays.estimate[edge.lower];
    }
    std::swap(arrays.estimate, arrays.scratch);
}

/// Smooths from a zero estimate, and leaves the residual in the scratch array.
void presmooth(CoarseLevel& level, size_t sweeps) {
    level.node_groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(relax_coarse_from_zero)(level, jacobi_weights[0], range);
    });
    for (size_t sweep = 1; sweep < sweeps; ++sweep) relax(level, jacobi_weights[sweep % 2]);
    level.node_groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(compute_coarse_residual)(level, range);
    });
    CoarseLevel::Arrays& arrays = level.arrays;
    for (const CoarseLevel::ExtraEdge& edge : level.extra_edges) {
        arrays.scratch[edge.lower] += edge.weight * arrays.estimate[edge.upper];
        arrays.scratch[edge.upper] += edge.weight * arrays.estimate[edge.lower];
    }
}

}  // namespace

Multigrid::Multigrid(const ActiveRegion& region) : region_(region), levels_(make_coarse_levels(region.grid())) {
    rebuild();
}

void Multigrid::rebuild() {
    coarsen(region_, levels_);
    sealed_regions_ = find_sealed_regions(region_, levels_);
    for (const CoarseLevel& level : levels_)
        extra_values_.resize(std::max(extra_values_.size(), level.extra_children.size()));
}

void Multigrid::correct(float* residual, float* estimate) {
    for (size_t depth = 0; depth < levels_.size(); ++depth) {
        restrict_to(depth, depth == 0 ? residual : levels_[depth - 1].arrays.scratch.data());
        presmooth(levels_[depth], sweeps_at(depth));
    }
    for (size_t depth = levels_.size(); depth-- > 0;) {
        for (size_t sweep = 0; sweep < sweeps_at(depth); ++sweep) relax(levels_[depth], jacobi_weights[sweep % 2]);
        prolong_from(depth, depth == 0 ? estimate : levels_[depth - 1].arrays.estimate.data());
    }
}

// The SIMD kernels pair each cell with its eight children, so the extra children are kept out of their way.

void Multigrid::restrict_to(size_t depth, float* finer_residual) {
    CoarseLevel& level = levels_[depth];
    const std::vector<CoarseLevel::ExtraChild>& extras = level.extra_children;
    for (size_t k = 0; k < extras.size(); ++k) extra_values_[k] = std::exchange(finer_residual[extras[k].child], 0.0F);
    const GridLayout& finer = depth == 0 ? static_cast<const GridLayout&>(region_.grid()) : levels_[depth - 1];
    level.grid_groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(sum_children)(level, finer, finer_residual, range);
    });
    std::fill_n(level.arrays.rhs.data() + level.size(), level.extra_nodes.size(), 0.0F);
    for (size_t k = 0; k < extras.size(); ++k) level.arrays.rhs[extras[k].parent] += extra_values_[k];
}

void Multigrid::prolong_from(size_t depth, float* finer_estimate) {
    const CoarseLevel& level = levels_[depth];
    const std::vector<CoarseLevel::ExtraChild>& extras = level.extra_children;
    for (size_t k = 0; k < extras.size(); ++k) {
        extra_values_[k] = finer_estimate[extras[k].child] + level.arrays.estimate[extras[k].parent];
    }
    // On coarse levels a ghost cell's edges have no weight, so its value does not matter.
    const uint16_t* flags = depth == 0 ? region_.flags() : nullptr;
    (depth == 0 ? region_.groups() : levels_[depth - 1].grid_groups).parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(add_to_children)(level, flags, finer_estimate, range);
    });
    for (size_t k = 0; k < extras.size(); ++k) finer_estimate[extras[k].child] = extra_values_[k];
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
#endif
