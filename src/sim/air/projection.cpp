#include "sim/air/projection.h"

#include <numeric>

#define HWY_TARGET_INCLUDE "sim/air/projection.cpp"
#include "sim/air/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// The matrix of the pressure equation (the negative Laplacian): the net outflow that a pressure causes in each cell.
class Laplacian {
public:
    explicit Laplacian(const Grid& grid) : flags_(grid.flags.data()), strides_(grid.strides()) {}

    HWY_INLINE Words flags(size_t index) const { return load(flags_ + index); }

    HWY_INLINE Floats times(const float* values, size_t index) const {
        const Words bits = flags(index);
        const float* at = values + index;
        const Floats here = load(at);
        if (clear_of_walls(bits)) {
            const auto open_along = [&](int axis) HWY_ATTR {
                return (here - load(at - strides_[axis])) + (here - load(at + strides_[axis]));
            };
            return only_if(bits, flag::inside, open_along(0) + open_along(1) + open_along(2));
        }
        const auto along = [&](int axis) HWY_ATTR {
            return only_if(bits, flag::open_below(axis), here - load(at - strides_[axis])) +
                   only_if(bits, flag::open_above(axis), here - load(at + strides_[axis]));
        };
        return along(0) + along(1) + along(2);
    }

private:
    const uint16_t* flags_;
    std::array<size_t, 3> strides_;
};

/// Keeps the same number of partial sums on every instruction set, so that rounding is identical on all.
class Sum {
public:
    HWY_INLINE void add(Floats values, size_t index) {
        float* part = &parts_[index % widest_vector];
        store(load(part) + values, part);
    }
    double total() const { return std::accumulate(parts_.begin(), parts_.end(), 0.0); }

private:
    alignas(64) std::array<float, widest_vector> parts_{};
};

/// Sweeps use the diagonal of a cell without walls. That under-relaxes the others a little, and saves a field.
constexpr float inverse_diagonal = 1.0F / 6;

/// Copies `guess` to `pressure` and computes its residual.
void start_solve(const Grid& grid, const Layers& velocity, const float* outflow, const float* guess, float* pressure,
                 float* residual, Run run) {
    const Laplacian laplacian(grid);
    const auto strides = grid.strides();
    const auto faces = velocity.view();
    for (size_t i = run.begin; i < run.end; i += lanes) {
        Floats missing = load(outflow + i) - laplacian.times(guess, i);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            missing = missing - (load(faces[axis] + i + strides[axis]) - load(faces[axis] + i));
        }
        store(only_if(laplacian.flags(i), flag::inside, flush(missing)), residual + i);
        store(load(guess + i), pressure + i);
    }
}

/// A red and then a black Gauss-Seidel sweep, fused, starting from a zero estimate.
void sweep_from_zero(const Grid& grid, const float* wanted, float* estimate, Run run) {
    const auto strides = grid.strides();
    const uint16_t* all_flags = grid.flags.data();
    for (size_t i = run.begin; i < run.end; i += lanes) {
        const Words flags = load(all_flags + i);
        const bool clear = clear_of_walls(flags);
        const auto along = [&](int axis) HWY_ATTR {
            const Floats low = load(wanted + i - strides[axis]);
            const Floats high = load(wanted + i + strides[axis]);
            if (clear) return low + high;
            return only_if(flags, flag::open_below(axis), low) + only_if(flags, flag::open_above(axis), high);
        };
        const Floats around = along(0) + along(1) + along(2);
        const Floats pull = only_if(flags, flag::black, around * all(inverse_diagonal));
        store((load(wanted + i) + pull) * all(inverse_diagonal), estimate + i);
    }
}

void find_residual(const Grid& grid, const float* wanted, const float* estimate, float* residual, Run run) {
    const Laplacian laplacian(grid);
    for (size_t i = run.begin; i < run.end; i += lanes) {
        store(load(wanted + i) - laplacian.times(estimate, i), residual + i);
    }
}

/// A Gauss-Seidel sweep over one colour. Returns the dot product of the result and `rhs`.
double sweep(const Grid& grid, bool black, const float* wanted, const float* from, float* to, Run run) {
    const Laplacian laplacian(grid);
    const Floats black_gain = all(black ? inverse_diagonal : 0);
    const Floats red_gain = all(black ? 0 : inverse_diagonal);
    Sum product;
    for (size_t i = run.begin; i < run.end; i += lanes) {
        const Floats gain = hn::IfThenElse(has(laplacian.flags(i), flag::black), black_gain, red_gain);
        const Floats result = load(from + i) + gain * (load(wanted + i) - laplacian.times(from, i));
        store(result, to + i);
        product.add(result * load(wanted + i), i);
    }
    return product.total();
}

/// Returns the dot product of `values` and the result.
double multiply(const Grid& grid, const float* values, float* result, Run run) {
    const Laplacian laplacian(grid);
    Sum product;
    for (size_t i = run.begin; i < run.end; i += lanes) {
        const Floats flow = laplacian.times(values, i);
        store(flow, result + i);
        product.add(flow * load(values + i), i);
    }
    return product.total();
}

/// sum = sum × `sum_weight` + addend × `weight`.
void combine(float* sum, float keep, const float* addend, float weight, Run run) {
    for (size_t i = run.begin; i < run.end; i += lanes) {
        store(flush(load(sum + i) * all(keep) + load(addend + i) * all(weight)), sum + i);
    }
}

void push_faces(const Grid& grid, const Layers& velocity, const float* pressure, Layers& result, Run run) {
    const auto strides = grid.strides();
    const auto from = velocity.view();
    const auto to = result.pointers();
    const uint16_t* all_flags = grid.flags.data();
    for (size_t i = run.begin; i < run.end; i += lanes) {
        const Words flags = load(all_flags + i);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            const Floats rise = load(pressure + i) - load(pressure + i - strides[axis]);
            store(load(from[axis] + i) - only_if(flags, flag::open_face(axis), rise), to[axis] + i);
        }
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(start_solve);
HWY_EXPORT(sweep_from_zero);
HWY_EXPORT(find_residual);
HWY_EXPORT(sweep);
HWY_EXPORT(multiply);
HWY_EXPORT(combine);
HWY_EXPORT(push_faces);

constexpr int cycles = 3;

}  // namespace

Projection::Projection(const Grid& grid)
    : grid_(grid),
      multigrid_(grid),
      foretold_(grid),
      pressure_(grid),
      residual_(grid),
      estimate_(grid),
      direction_(grid),
      spare_(grid),
      sums_(grid.run_count()) {}

void Projection::anticipate(const Layers& velocity, Layers& pushed) const {
    subtract_gradient(velocity, foretold_, pushed);
}

void Projection::project(const Layers& velocity, const Layer& outflow, Layers& projected) {
    grid_.for_runs([&](Run run) {
        HWY_DYNAMIC_DISPATCH(start_solve)
        (grid_, velocity, outflow.data(), foretold_.data(), pressure_.data(), residual_.data(), run);
    });
    multigrid_.level_pockets(residual_);
    solve();
    multigrid_.level_pockets(pressure_);
    subtract_gradient(velocity, pressure_, projected);
    grid_.for_runs([&](Run run) {
        HWY_DYNAMIC_DISPATCH(combine)(foretold_.data(), 0.5F, pressure_.data(), 0.5F, run);
    });
}

template <class Part>
double Projection::sum_over_runs(const Part& part) {
    grid_.for_runs([&](Run run) { sums_[run.number] = part(run); });
    return std::accumulate(sums_.begin(), sums_.end(), 0.0);
}

void Projection::solve() {
    double last_error = 0;
    for (int cycle = 0; cycle < cycles; ++cycle) {
        const double error = precondition();
        if (cycle == 0) {
            std::swap(direction_, estimate_);
        } else {
            const auto keep = static_cast<float>(error / last_error);
            grid_.for_runs([&](Run run) {
                HWY_DYNAMIC_DISPATCH(combine)(direction_.data(), keep, estimate_.data(), 1, run);
            });
        }
        const double curvature = sum_over_runs(
            [&](Run run) { return HWY_DYNAMIC_DISPATCH(multiply)(grid_, direction_.data(), spare_.data(), run); });
        if (!(error > 0 && curvature > 0)) return;  // already exact, as in still air

        const auto length = static_cast<float>(error / curvature);
        grid_.for_runs([&](Run run) {
            HWY_DYNAMIC_DISPATCH(combine)(pressure_.data(), 1, direction_.data(), length, run);
            if (cycle + 1 < cycles) HWY_DYNAMIC_DISPATCH(combine)(residual_.data(), 1, spare_.data(), -length, run);
        });
        last_error = error;
    }
}

double Projection::precondition() {
    const float* wanted = residual_.data();
    float* estimate = estimate_.data();
    float* spare = spare_.data();
    grid_.for_runs([&](Run run) { HWY_DYNAMIC_DISPATCH(sweep_from_zero)(grid_, wanted, estimate, run); });
    grid_.for_runs([&](Run run) { HWY_DYNAMIC_DISPATCH(find_residual)(grid_, wanted, estimate, spare, run); });
    multigrid_.correct(spare, estimate);
    grid_.for_runs([&](Run run) { HWY_DYNAMIC_DISPATCH(sweep)(grid_, true, wanted, estimate, spare, run); });
    return sum_over_runs(
        [&](Run run) { return HWY_DYNAMIC_DISPATCH(sweep)(grid_, false, wanted, spare, estimate, run); });
}

void Projection::subtract_gradient(const Layers& velocity, const Layer& pressure, Layers& result) const {
    grid_.for_runs([&](Run run) { HWY_DYNAMIC_DISPATCH(push_faces)(grid_, velocity, pressure.data(), result, run); });
}

}  // namespace plume::air
#endif
