#include "sim/air/solver/advection.h"

#include <cmath>

#include "sim/air/limits.h"

#define HWY_TARGET_INCLUDE "sim/air/solver/advection.cpp"
#include "sim/air/grid/stencil-inl.h"

#ifndef PLUME_AIR_ADVECTION_SHARED
#define PLUME_AIR_ADVECTION_SHARED
namespace plume::air {
namespace {

/// Fields 0 to 2 are the velocity's components, and this is the last.
constexpr int heat_field = 3;

enum StencilLink : uint32_t { far_below = 1, below = 2, above = 4, far_above = 8 };
constexpr int link_bits = 4;

/// The arguments of one pass along one axis.
struct AdvectionPass {
    const float* axis_velocity;  ///< The velocity's component along `axis`.
    float wind;
    float cells_per_speed;  ///< Cells travelled in this pass per m/s.
    const uint16_t* links;
    std::array<size_t, 3> strides;
    int axis;
    const AdvectedFields& from;
    AdvectedFields& to;
};

}  // namespace
}  // namespace plume::air
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// The differences between neighbours in a five-point stencil, each taken outward from the centre.
struct StencilDifferences {
    Floats to_low, to_high, past_low, past_high;
};

/// Differences across closed links are zero. This field's bits of `links` start at `first_bit`.
HWY_INLINE StencilDifferences stencil_differences(const float* at, size_t stride, Uints links, int first_bit) {
    const Floats here = load(at);
    const Floats low = load(at - stride);
    const Floats high = load(at + stride);
    const StencilDifferences unmasked{low - here, high - here, load(at - 2 * stride) - low,
                                      load(at + 2 * stride) - high};
    const Uints every_link = broadcast_uint((far_below | below | above | far_above) << first_bit);
    if (hn::AllTrue(uint_tag, (links & every_link) == every_link)) return unmasked;
    return {zero_unless(links, below << first_bit, unmasked.to_low),
            zero_unless(links, above << first_bit, unmasked.to_high),
            zero_unless(links, far_below << first_bit, unmasked.past_low),
            zero_unless(links, far_above << first_bit, unmasked.past_high)};
}

/// The interpolated value `courant` cells (-1 to 1) below the centre point, minus the value at the centre.
HWY_INLINE Floats upwind_change(const StencilDifferences& differences, Floats courant) {
    const Mask is_positive = courant > broadcast(0);
    const Floats upwind = hn::IfThenElse(is_positive, differences.to_low, differences.to_high);
    const Floats far_upwind = hn::IfThenElse(is_positive, differences.past_low, differences.past_high);
    const Floats t = hn::Min(hn::Abs(courant), broadcast(1));
    const Floats curvature =
        (broadcast(2) - t) * (differences.to_low + differences.to_high) + (broadcast(1) + t) * (far_upwind - upwind);
    const Floats change = t * (upwind - (broadcast(1) - t) * broadcast(1.0F / 6) * curvature);
    return hn::Min(hn::Max(change, hn::Min(upwind, broadcast(0))), hn::Max(upwind, broadcast(0)));
}

/// `axis_velocity(index)` is the velocity along the pass's axis at this field's sample points.
template <class Carrier>
HWY_INLINE void advect_field(const AdvectionPass& pass, int field, const ScalarField& source_field,
                             ScalarField& target_field, IndexRange range, const Carrier& axis_velocity) {
    const size_t stride = pass.strides[pass.axis];
    const uint16_t* links = pass.links;
    const Floats wind = broadcast(pass.wind);
    const Floats cells_per_speed = broadcast(pass.cells_per_speed);
    const float* from = source_field.data();
    float* to = target_field.data();
    for (size_t i = range.begin; i < range.end; i += lanes) {
        const Floats here = load(from + i);
        // Most of a box has no heat, so skip uniform stretches.
        if (field == heat_field &&
            hn::AllTrue(float_tag, hn::And(load(from + i - stride) == here, load(from + i + stride) == here))) {
            store(here, to + i);
            continue;
        }
        const StencilDifferences differences =
            stencil_differences(from + i, stride, load(links + i), field * link_bits);
        store(here + upwind_change(differences, (axis_velocity(i) + wind) * cells_per_speed), to + i);
    }
}

void advect_along_axis(const AdvectionPass& pass, IndexRange range) {
    const size_t stride = pass.strides[pass.axis];
    const float* near = pass.axis_velocity;
    for (int field = 0; field < heat_field; ++field) {
        const ScalarField& from = pass.from.velocity[field];
        ScalarField& to = pass.to.velocity[field];
        const float* far = near - pass.strides[field];
        if (field == pass.axis) {
            advect_field(pass, field, from, to, range, [=](size_t i) HWY_ATTR { return load(near + i); });
        } else {
            advect_field(pass, field, from, to, range, [=](size_t i) HWY_ATTR {
                const Floats sum =
                    (load(near + i) + load(near + i + stride)) + (load(far + i) + load(far + i + stride));
                return sum * broadcast(0.25F);
            });
        }
    }
    advect_field(pass, heat_field, pass.from.heat, pass.to.heat, range,
                 [=](size_t i) HWY_ATTR { return face_average(near + i, stride); });
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(advect_along_axis);

/// Finds the open stencil links of one field along one axis.
struct StencilLinker {
    const MacGrid& grid;
    int field;
    int axis;

    bool is_advected(size_t index) const {
        return grid.has(index, field == heat_field ? flag::inside : flag::open_face(field));
    }

    /// Whether a point may read its lower neighbour. A closed face holds the wall's velocity, which any may read.
    bool linked_below(size_t index) const {
        if (field == heat_field) return !grid.has(index, flag::closed_face(axis));
        if (field == axis || !is_advected(index) || !is_advected(index - grid.stride(axis))) return true;
        return !grid.has(index, flag::closed_face(axis)) &&
               !grid.has(index - grid.stride(field), flag::closed_face(axis));
    }

    uint32_t links(size_t index) const {
        if (!is_advected(index)) return 0;
        const size_t stride = grid.stride(axis);
        uint32_t bits = 0;
        if (linked_below(index)) {
            bits |= below;
            if (is_advected(index - stride) && linked_below(index - stride)) bits |= far_below;
        }
        if (linked_below(index + stride)) {
            bits |= above;
            if (is_advected(index + stride) && linked_below(index + 2 * stride)) bits |= far_above;
        }
        return bits << (field * link_bits);
    }
};

}  // namespace

Advection::Advection(const MacGrid& grid) : grid_(grid) {
    for (int axis = 0; axis < 3; ++axis) {
        links_[axis].resize(grid.size());
        grid.parallel_for_ranges([&](IndexRange range) {
            for (int field = 0; field <= heat_field; ++field) {
                const StencilLinker linker{grid, field, axis};
                for (size_t i = range.begin; i < range.end; ++i) links_[axis][i] |= linker.links(i);
            }
        });
    }
}

void Advection::advect(const VectorField& velocity, const Vec3& wind, const Vec3& max_speeds, double seconds,
                       AdvectedFields& fields, AdvectedFields& scratch) {
    const double cells_per_speed = seconds / grid_.cell_size();
    for (int order = 0; order < 3; ++order) {
        const int axis = reverse_axes ? 2 - order : order;
        const double passes = std::clamp(std::ceil(max_speeds[axis] * cells_per_speed), 1.0, max_cells_per_substep);
        const AdvectionPass pass{.axis_velocity = velocity[axis].data(),
                                 .wind = static_cast<float>(wind[axis]),
                                 .cells_per_speed = static_cast<float>(cells_per_speed / passes),
                                 .links = links_[axis].data(),
                                 .strides = grid_.strides(),
                                 .axis = axis,
                                 .from = fields,
                                 .to = scratch};
        for (int done = 0; done < passes; ++done) {
            grid_.parallel_for_ranges([&](IndexRange range) { HWY_DYNAMIC_DISPATCH(advect_along_axis)(pass, range); });
            std::swap(fields, scratch);
        }
    }
    reverse_axes = !reverse_axes;
}

}  // namespace plume::air
#endif
