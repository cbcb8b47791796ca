#include "sim/air/solver/pressure_projection.h"

#include <numeric>

#define HWY_TARGET_INCLUDE "sim/air/solver/pressure_projection.cpp"
#include "core/simd/ordered_sum-inl.h"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// The matrix of the pressure equation (the negative Laplacian): the net outflow that a pressure causes in each cell.
class Laplacian {
public:
    explicit Laplacian(const MacGrid& grid) : flags_(grid.flags.data()), strides_(grid.strides()) {}

    HWY_INLINE Uints flags(size_t index) const { return load(flags_ + index); }

    HWY_INLINE Floats apply(const float* values, size_t index) const {
        const Uints bits = flags(index);
        const float* at = values + index;
        const Floats here = load(at);
        if (clear_of_walls(bits)) {
            const auto open_along = [&](int axis) HWY_ATTR {
                return (here - load(at - strides_[axis])) + (here - load(at + strides_[axis]));
            };
            return zero_unless(bits, flag::inside, open_along(0) + open_along(1) + open_along(2));
        }
        const auto along = [&](int axis) HWY_ATTR {
            return zero_unless(bits, flag::open_below(axis), here - load(at - strides_[axis])) +
                   zero_unless(bits, flag::open_above(axis), here - load(at + strides_[axis]));
        };
        return along(0) + along(1) + along(2);
    }

private:
    const uint16_t* flags_;
    std::array<size_t, 3> strides_;
};

/// Sweeps use the diagonal of a cell without walls. That under-relaxes cells beside a wall a little, and spares
/// storing a diagonal for each cell.
constexpr float inverse_diagonal = 1.0F / 6;

/// Copies `guess` to `pressure` and computes its residual.
void start_pressure_solve(const MacGrid& grid, const VectorField& velocity, const float* target_divergence,
                          const float* guess, float* pressure, float* residual, IndexRange range) {
    const Laplacian laplacian(grid);
    const auto strides = grid.strides();
    const auto faces = velocity.const_pointers();
    for (size_t i = range.begin; i < range.end; i += lanes) {
        Floats cell_residual = load(target_divergence + i) - laplacian.apply(guess, i);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            cell_residual = cell_residual - (load(faces[axis] + i + strides[axis]) - load(faces[axis] + i));
        }
        store(zero_unless(laplacian.flags(i), flag::inside, flush_to_zero(cell_residual)), residual + i);
        store(load(guess + i), pressure + i);
    }
}

/// A red and then a black Gauss-Seidel sweep, fused, starting from a zero estimate.
void sweep_from_zero(const MacGrid& grid, const float* rhs, float* estimate, IndexRange range) {
    const auto strides = grid.strides();
    const uint16_t* all_flags = grid.flags.data();
    for (size_t i = range.begin; i < range.end; i += lanes) {
        const Uints flags = load(all_flags + i);
        const bool clear = clear_of_walls(flags);
        const auto along = [&](int axis) HWY_ATTR {
            const Floats low = load(rhs + i - strides[axis]);
            const Floats high = load(rhs + i + strides[axis]);
            if (clear) return low + high;
            return zero_unless(flags, flag::open_below(axis), low) + zero_unless(flags, flag::open_above(axis), high);
        };
        const Floats neighbours = along(0) + along(1) + along(2);
        const Floats from_red = zero_unless(flags, flag::black, neighbours * broadcast(inverse_diagonal));
        store((load(rhs + i) + from_red) * broadcast(inverse_diagonal), estimate + i);
    }
}

void compute_residual(const MacGrid& grid, const float* rhs, const float* estimate, float* residual, IndexRange range) {
    const Laplacian laplacian(grid);
    for (size_t i = range.begin; i < range.end; i += lanes) {
        store(load(rhs + i) - laplacian.apply(estimate, i), residual + i);
    }
}

/// A Gauss-Seidel sweep over one colour. Returns the dot product of the result and `rhs`.
double sweep(const MacGrid& grid, bool black, const float* rhs, const float* from, float* to, IndexRange range) {
    const Laplacian laplacian(grid);
    const Floats black_gain = broadcast(black ? inverse_diagonal : 0);
    const Floats red_gain = broadcast(black ? 0 : inverse_diagonal);
    OrderedSum product;
    for (size_t i = range.begin; i < range.end; i += lanes) {
        const Floats gain = hn::IfThenElse(has(laplacian.flags(i), flag::black), black_gain, red_gain);
        const Floats result = load(from + i) + gain * (load(rhs + i) - laplacian.apply(from, i));
        store(result, to + i);
        product.add(result * load(rhs + i), i);
    }
    return product.total();
}

/// Returns the dot product of `values` and the result.
double apply_laplacian(const MacGrid& grid, const float* values, float* result, IndexRange range) {
    const Laplacian laplacian(grid);
    OrderedSum product;
    for (size_t i = range.begin; i < range.end; i += lanes) {
        const Floats result_values = laplacian.apply(values, i);
        store(result_values, result + i);
        product.add(result_values * load(values + i), i);
    }
    return product.total();
}

/// sum = sum × `sum_weight` + addend × `weight`.
void axpby(float* sum, float sum_weight, const float* addend, float weight, IndexRange range) {
    for (size_t i = range.begin; i < range.end; i += lanes) {
        store(flush_to_zero(load(sum + i) * broadcast(sum_weight) + load(addend + i) * broadcast(weight)), sum + i);
    }
}

void subtract_pressure_gradient(const MacGrid& grid, const VectorField& velocity, const float* pressure,
                                VectorField& result, IndexRange range) {
    const auto strides = grid.strides();
    const auto from = velocity.const_pointers();
    const auto to = result.pointers();
    const uint16_t* all_flags = grid.flags.data();
    for (size_t i = range.begin; i < range.end; i += lanes) {
        const Uints flags = load(all_flags + i);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            const Floats gradient = load(pressure + i) - load(pressure + i - strides[axis]);
            store(load(from[axis] + i) - zero_unless(flags, flag::open_face(axis), gradient), to[axis] + i);
        }
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(start_pressure_solve);
HWY_EXPORT(sweep_from_zero);
HWY_EXPORT(compute_residual);
HWY_EXPORT(sweep);
HWY_EXPORT(apply_laplacian);
HWY_EXPORT(axpby);
HWY_EXPORT(subtract_pressure_gradient);

constexpr int cg_iterations = 3;

}  // namespace

PressureProjection::PressureProjection(const MacGrid& grid)
    : grid_(grid),
      multigrid_(grid),
      mean_pressure_(grid),
      pressure_(grid),
      residual_(grid),
      preconditioned_(grid),
      direction_(grid),
      scratch_(grid),
      sums_(grid.range_count()) {}

void PressureProjection::apply_mean_pressure(const VectorField& velocity, VectorField& result) const {
    subtract_gradient(velocity, mean_pressure_, result);
}

void PressureProjection::project(const VectorField& velocity, const ScalarField& target_divergence,
                                 VectorField& projected) {
    grid_.parallel_for_ranges([&](IndexRange range) {
        HWY_DYNAMIC_DISPATCH(start_pressure_solve)
        (grid_, velocity, target_divergence.data(), mean_pressure_.data(), pressure_.data(), residual_.data(), range);
    });
    multigrid_.remove_null_space(residual_);
    solve();
    multigrid_.remove_null_space(pressure_);
    subtract_gradient(velocity, pressure_, projected);
    grid_.parallel_for_ranges([&](IndexRange range) {
        HWY_DYNAMIC_DISPATCH(axpby)(mean_pressure_.data(), 0.5F, pressure_.data(), 0.5F, range);
    });
}

template <class RangeSum>
double PressureProjection::sum_over_ranges(const RangeSum& range_sum) {
    grid_.parallel_for_ranges([&](IndexRange range) { sums_[range.ordinal] = range_sum(range); });
    return std::accumulate(sums_.begin(), sums_.end(), 0.0);
}

void PressureProjection::solve() {
    double previous_rho = 0;
    for (int iteration = 0; iteration < cg_iterations; ++iteration) {
        const double rho = precondition();  // residual · preconditioned residual
        if (iteration == 0) {
            std::swap(direction_, preconditioned_);
        } else {
            const auto beta = static_cast<float>(rho / previous_rho);
            grid_.parallel_for_ranges([&](IndexRange range) {
                HWY_DYNAMIC_DISPATCH(axpby)(direction_.data(), beta, preconditioned_.data(), 1, range);
            });
        }
        const double p_dot_ap = sum_over_ranges([&](IndexRange range) {
            return HWY_DYNAMIC_DISPATCH(apply_laplacian)(grid_, direction_.data(), scratch_.data(), range);
        });
        if (!(rho > 0 && p_dot_ap > 0)) return;  // already exact, as in still air

        const auto alpha = static_cast<float>(rho / p_dot_ap);
        grid_.parallel_for_ranges([&](IndexRange range) {
            HWY_DYNAMIC_DISPATCH(axpby)(pressure_.data(), 1, direction_.data(), alpha, range);
            if (iteration + 1 < cg_iterations)
                HWY_DYNAMIC_DISPATCH(axpby)(residual_.data(), 1, scratch_.data(), -alpha, range);
        });
        previous_rho = rho;
    }
}

double PressureProjection::precondition() {
    const float* rhs = residual_.data();
    float* estimate = preconditioned_.data();
    float* scratch = scratch_.data();
    grid_.parallel_for_ranges([&](IndexRange range) {
        HWY_DYNAMIC_DISPATCH(sweep_from_zero)(grid_, rhs, estimate, range);
    });
    grid_.parallel_for_ranges([&](IndexRange range) {
        HWY_DYNAMIC_DISPATCH(compute_residual)(grid_, rhs, estimate, scratch, range);
    });
    multigrid_.correct(scratch, estimate);
    grid_.parallel_for_ranges([&](IndexRange range) {
        HWY_DYNAMIC_DISPATCH(sweep)(grid_, true, rhs, estimate, scratch, range);
    });
    return sum_over_ranges(
        [&](IndexRange range) { return HWY_DYNAMIC_DISPATCH(sweep)(grid_, false, rhs, scratch, estimate, range); });
}

void PressureProjection::subtract_gradient(const VectorField& velocity, const ScalarField& pressure,
                                           VectorField& result) const {
    grid_.parallel_for_ranges([&](IndexRange range) {
        HWY_DYNAMIC_DISPATCH(subtract_pressure_gradient)(grid_, velocity, pressure.data(), result, range);
    });
}

}  // namespace plume::air
#endif
