#include "sim/air/solver/pressure_projection.h"

#include <numeric>

#define HWY_TARGET_INCLUDE "sim/air/solver/pressure_projection.cpp"
#include "core/simd/ordered_sum-inl.h"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

using Combination = PressureProjection::Combination;

/// The matrix of the pressure equation (the negative Laplacian): the net outflow that a pressure causes in each cell.
class Laplacian {
public:
    explicit Laplacian(const ActiveRegion& region)
        : flags_(region.flags()), strides_{1, region.grid().stride(1), region.grid().stride(2)} {}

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

/// The residual of `guess`, as if all walls were at rest.
void start_pressure_solve(const ActiveRegion& region, const VectorField& velocity, glm::vec3 wind,
                          const float* target_divergence, const float* guess, float* residual, GroupRange range) {
    const Laplacian laplacian(region);
    const auto strides = region.grid().strides();
    const auto faces = velocity.const_pointers();
    for (const size_t i : VectorsOf(range)) {
        const Uints flags = laplacian.flags(i);
        const bool clear = clear_of_walls(flags);
        Floats cell_residual = load(target_divergence + i) - laplacian.apply(guess, i);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            Floats low = load(faces[axis] + i);
            Floats high = load(faces[axis] + i + strides[axis]);
            if (!clear) {
                low = hn::IfThenElse(has(flags, flag::open_below(axis)), low, broadcast(-wind[axis]));
                high = hn::IfThenElse(has(flags, flag::open_above(axis)), high, broadcast(-wind[axis]));
            }
            cell_residual = cell_residual - (high - low);
        }
        store(zero_unless(flags, flag::inside, flush_to_zero(cell_residual)), residual + i);
    }
}

/// Both Jacobi sweeps, fused, starting from a zero estimate.
void sweep_from_zero(const ActiveRegion& region, const float* rhs, float* estimate, GroupRange range) {
    constexpr float first = jacobi_weights[0] * inverse_diagonal;
    constexpr float second = jacobi_weights[1] * inverse_diagonal;
    const Laplacian laplacian(region);
    for (const size_t i : VectorsOf(range)) {
        store(load(rhs + i) * broadcast(first + second) - laplacian.apply(rhs, i) * broadcast(first * second),
              estimate + i);
    }
}

void compute_residual(const ActiveRegion& region, const float* rhs, const float* estimate, float* residual,
                      GroupRange range) {
    const Laplacian laplacian(region);
    for (const size_t i : VectorsOf(range)) store(load(rhs + i) - laplacian.apply(estimate, i), residual + i);
}

/// A weighted Jacobi sweep. Returns the dot product of the result and `rhs`.
double sweep(const ActiveRegion& region, float weight, const float* rhs, const float* from, float* to,
             GroupRange range) {
    const Laplacian laplacian(region);
    const Floats gain = broadcast(weight * inverse_diagonal);
    OrderedSum product;
    for (const size_t i : VectorsOf(range)) {
        const Floats cell_rhs = load(rhs + i);
        const Floats result = load(from + i) + gain * (cell_rhs - laplacian.apply(from, i));
        store(result, to + i);
        product.add(result * cell_rhs, i);
    }
    return product.total();
}

/// values · (matrix × values).
double quadratic_form(const ActiveRegion& region, const float* values, GroupRange range) {
    const Laplacian laplacian(region);
    OrderedSum product;
    for (const size_t i : VectorsOf(range)) product.add(laplacian.apply(values, i) * load(values + i), i);
    return product.total();
}

/// residual -= matrix × step.
void update_residual(const ActiveRegion& region, Combination step, float* residual, GroupRange range) {
    const Laplacian laplacian(region);
    for (const size_t i : VectorsOf(range)) {
        Floats sum = load(residual + i);
        for (int k = 0; k < step.count; ++k)
            sum = sum - laplacian.apply(step.fields[k], i) * broadcast(step.weights[k]);
        store(flush_to_zero(sum), residual + i);
    }
}

/// pressure = mean + correction, and the mean moves halfway to it. `pressure` may be one of the correction's fields.
void finish_pressure(Combination correction, float* mean, float* pressure, GroupRange range) {
    for (const size_t i : VectorsOf(range)) {
        const Floats old_mean = load(mean + i);
        Floats sum = old_mean;
        for (int k = 0; k < correction.count; ++k)
            sum = sum + load(correction.fields[k] + i) * broadcast(correction.weights[k]);
        store(sum, pressure + i);
        store(flush_to_zero((old_mean + sum) * broadcast(0.5F)), mean + i);
    }
}

/// Faces that are not open keep their values, unless there is a `wind`: then they are set as if all walls were at rest.
void subtract_pressure_gradient(const ActiveRegion& region, const VectorField& velocity, const float* pressure,
                                const glm::vec3* wind, VectorField& result, GroupRange range) {
    const auto strides = region.grid().strides();
    const auto from = velocity.const_pointers();
    const auto to = result.pointers();
    const uint16_t* all_flags = region.flags();
    const glm::vec3 at_rest = wind != nullptr ? 0.0F - *wind : glm::vec3(0.0F);
    for (const size_t i : VectorsOf(range)) {
        const Uints flags = load(all_flags + i);
        const Floats here = load(pressure + i);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            const Floats old = load(from[axis] + i);
            const Floats if_open = flush_to_zero(old - (here - load(pressure + i - strides[axis])));
            const Floats otherwise =
                wind != nullptr ? zero_unless(flags, flag::closed_face(axis), broadcast(at_rest[axis])) : old;
            store(hn::IfThenElse(has(flags, flag::open_face(axis)), if_open, otherwise), to[axis] + i);
        }
    }
}

void clear_ghost_cells(const ActiveRegion& region, float* values, GroupRange range) {
    for (const size_t i : VectorsOf(range))
        store(zero_unless(load(region.flags() + i), flag::inside, load(values + i)), values + i);
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {

HWY_EXPORT(start_pressure_solve);
HWY_EXPORT(sweep_from_zero);
HWY_EXPORT(compute_residual);
HWY_EXPORT(sweep);
HWY_EXPORT(quadratic_form);
HWY_EXPORT(update_residual);
HWY_EXPORT(finish_pressure);
HWY_EXPORT(subtract_pressure_gradient);
HWY_EXPORT(clear_ghost_cells);

PressureProjection::PressureProjection(const ActiveRegion& region, int iterations)
    : region_(region), iterations_(iterations), multigrid_(region), mean_pressure_(region.grid()) {}

void PressureProjection::rebuild() {
    multigrid_.rebuild();
    region_.groups().parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(clear_ghost_cells)(region_, mean_pressure_.data(), range);
    });
}

void PressureProjection::apply_mean_pressure(const VectorField& velocity, VectorField& result) const {
    region_.groups().parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(subtract_pressure_gradient)
        (region_, velocity, mean_pressure_.data(), nullptr, result, range);
    });
}

void PressureProjection::project(const VectorField& velocity, const ScalarField& target_divergence,
                                 const WallVelocities& walls, VectorField& projected, VectorField& scratch) {
    // The result's arrays serve the solve until its end, which keeps more of the work in cache.
    ScalarField& residual = projected[0];
    const GroupList& groups = region_.groups();
    groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(start_pressure_solve)
        (region_, velocity, walls.wind, target_divergence.data(), mean_pressure_.data(), residual.data(), range);
    });
    for (const MovingWalls::Face& face : walls.moving) {
        const size_t below = face.index - region_.grid().stride(face.axis);
        if (region_.has(face.index, flag::inside)) residual[face.index] += face.velocity;
        if (region_.has(below, flag::inside)) residual[below] -= face.velocity;
    }
    multigrid_.remove_null_space(residual);
    const Combination correction = solve(residual.data(), projected[1].data(), scratch);

    float* pressure = scratch[0].data();
    groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(finish_pressure)(correction, mean_pressure_.data(), pressure, range);
    });
    multigrid_.remove_null_space(mean_pressure_);
    groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(subtract_pressure_gradient)(region_, velocity, pressure, &walls.wind, projected, range);
    });
    for (const MovingWalls::Face& face : walls.moving) {
        if (region_.has(face.index, flag::closed_face(face.axis))) projected[face.axis][face.index] += face.velocity;
    }
}

template <class RangeSum>
double PressureProjection::sum_over_ranges(const RangeSum& range_sum) {
    sums_.resize(region_.groups().range_count());
    region_.groups().parallel_for_ranges([&](GroupRange range) { sums_[range.ordinal] = range_sum(range); });
    return std::accumulate(sums_.begin(), sums_.end(), 0.0);
}

/// With so few iterations it is cheaper to keep each preconditioned residual z, and to hold the search direction p and
/// the solution as combinations of them. p·Ap then follows from z·Az (Chronopoulos and Gear's recurrence).
PressureProjection::Combination PressureProjection::solve(float* residual, float* scratch,
                                                          VectorField& preconditioned) {
    Combination solution{.fields = preconditioned.const_pointers()};
    std::array<double, max_iterations> direction{};
    double previous_rho = 0;
    double p_dot_ap = 0;
    for (int iteration = 0; iteration < iterations_; ++iteration) {
        float* z = preconditioned[iteration].data();
        const double rho = precondition(residual, scratch, z);  // residual · z
        const double z_dot_az =
            sum_over_ranges([&](GroupRange range) { return HWY_DYNAMIC_DISPATCH(quadratic_form)(region_, z, range); });
        const double beta = iteration == 0 ? 0 : rho / previous_rho;
        p_dot_ap = z_dot_az - beta * beta * p_dot_ap;
        if (!(rho > 0 && z_dot_az > 0 && p_dot_ap > 1e-3 * z_dot_az)) break;  // exact to rounding, as in still air

        Combination step{.fields = solution.fields, .count = iteration + 1};
        solution.count = step.count;
        for (int k = 0; k < step.count; ++k) {
            direction[k] = k == iteration ? 1 : beta * direction[k];
            step.weights[k] = static_cast<float>(rho / p_dot_ap * direction[k]);
            solution.weights[k] += step.weights[k];
        }
        if (step.count == iterations_) break;
        region_.groups().parallel_for_ranges([&](GroupRange range) {
            HWY_DYNAMIC_DISPATCH(update_residual)(region_, step, residual, range);
        });
        previous_rho = rho;
    }
    return solution;
}

double PressureProjection::precondition(const float* residual, float* scratch, float* result) {
    const GroupList& groups = region_.groups();
    groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(sweep_from_zero)(region_, residual, result, range);
    });
    groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(compute_residual)(region_, residual, result, scratch, range);
    });
    multigrid_.correct(scratch, result);
    groups.parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(sweep)(region_, jacobi_weights[0], residual, result, scratch, range);
    });
    return sum_over_ranges([&](GroupRange range) {
        return HWY_DYNAMIC_DISPATCH(sweep)(region_, jacobi_weights[1], residual, scratch, result, range);
    });
}

}  // namespace plume::air
#endif
