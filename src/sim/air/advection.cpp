#include "sim/air/advection.h"

#include <cmath>

#include "sim/air/limits.h"

#define HWY_TARGET_INCLUDE "sim/air/advection.cpp"
#include "sim/air/stencil-inl.h"

#ifndef PLUME_AIR_ADVECTION_SHARED
#define PLUME_AIR_ADVECTION_SHARED
namespace plume::air {
namespace {

/// Fields 0 to 2 are the velocity's components, and this is the last.
constexpr int heat_layer = 3;

enum Link : uint32_t { far_below = 1, below = 2, above = 4, far_above = 8 };
constexpr int link_bits = 4;

/// The arguments of one pass along one axis.
struct Pass {
    const float* carrier;  ///< The velocity's component along `axis`.
    float wind;
    float cells_per_speed;  ///< Cells travelled in this pass per m/s.
    const uint16_t* links;
    std::array<size_t, 3> strides;
    int axis;
    const Cargo& from;
    Cargo& to;
};

}  // namespace
}  // namespace plume::air
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// The differences between neighbours in a five-point stencil, each taken outward from the centre.
struct Steps {
    Floats to_low, to_high, past_low, past_high;
};

/// Differences across closed links are zero. This field's bits of `links` start at `first_bit`.
HWY_INLINE Steps steps_at(const float* at, size_t stride, Words links, int first_bit) {
    const Floats here = load(at);
    const Floats low = load(at - stride);
    const Floats high = load(at + stride);
    const Steps open{low - here, high - here, load(at - 2 * stride) - low, load(at + 2 * stride) - high};
    const Words every_link = all_words((far_below | below | above | far_above) << first_bit);
    if (hn::AllTrue(word_tag, (links & every_link) == every_link)) return open;
    return {only_if(links, below << first_bit, open.to_low), only_if(links, above << first_bit, open.to_high),
            only_if(links, far_below << first_bit, open.past_low),
            only_if(links, far_above << first_bit, open.past_high)};
}

/// The interpolated value `courant` cells (-1 to 1) below the centre point, minus the value at the centre.
HWY_INLINE Floats gain_upwind(const Steps& steps, Floats shift) {
    const Mask rising = shift > all(0);
    const Floats ahead = hn::IfThenElse(rising, steps.to_low, steps.to_high);
    const Floats beyond = hn::IfThenElse(rising, steps.past_low, steps.past_high);
    const Floats t = hn::Min(hn::Abs(shift), all(1));
    const Floats bend = (all(2) - t) * (steps.to_low + steps.to_high) + (all(1) + t) * (beyond - ahead);
    const Floats change = t * (ahead - (all(1) - t) * all(1.0F / 6) * bend);
    return hn::Min(hn::Max(change, hn::Min(ahead, all(0))), hn::Max(ahead, all(0)));
}

/// `axis_velocity(index)` is the velocity along the pass's axis at this field's sample points.
template <class Carrier>
HWY_INLINE void advect_layer(const Pass& pass, int layer, const Layer& from_layer, Layer& to_layer, Run run,
                             const Carrier& carrier) {
    const size_t stride = pass.strides[pass.axis];
    const uint16_t* links = pass.links;
    const Floats wind = all(pass.wind);
    const Floats cells_per_speed = all(pass.cells_per_speed);
    const float* from = from_layer.data();
    float* to = to_layer.data();
    for (size_t i = run.begin; i < run.end; i += lanes) {
        const Floats here = load(from + i);
        // Most of a box has no heat, so skip uniform stretches.
        if (layer == heat_layer &&
            hn::AllTrue(float_tag, hn::And(load(from + i - stride) == here, load(from + i + stride) == here))) {
            store(here, to + i);
            continue;
        }
        const Steps steps = steps_at(from + i, stride, load(links + i), layer * link_bits);
        store(here + gain_upwind(steps, (carrier(i) + wind) * cells_per_speed), to + i);
    }
}

void advect(const Pass& pass, Run run) {
    const size_t stride = pass.strides[pass.axis];
    const float* near = pass.carrier;
    for (int layer = 0; layer < heat_layer; ++layer) {
        const Layer& from = pass.from.velocity[layer];
        Layer& to = pass.to.velocity[layer];
        const float* far = near - pass.strides[layer];
        if (layer == pass.axis) {
            advect_layer(pass, layer, from, to, run, [=](size_t i) HWY_ATTR { return load(near + i); });
        } else {
            advect_layer(pass, layer, from, to, run, [=](size_t i) HWY_ATTR {
                const Floats sum =
                    (load(near + i) + load(near + i + stride)) + (load(far + i) + load(far + i + stride));
                return sum * all(0.25F);
            });
        }
    }
    advect_layer(pass, heat_layer, pass.from.heat, pass.to.heat, run,
                 [=](size_t i) HWY_ATTR { return centred(near + i, stride); });
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(advect);

/// Finds the open stencil links of one field along one axis.
struct Line {
    const Grid& grid;
    int layer;
    int axis;

    bool moves(size_t index) const {
        return grid.has(index, layer == heat_layer ? flag::inside : flag::open_face(layer));
    }

    /// Whether a point may read its lower neighbour. A closed face holds the wall's velocity, which any may read.
    bool joined_below(size_t index) const {
        if (layer == heat_layer) return !grid.has(index, flag::closed_face(axis));
        if (layer == axis || !moves(index) || !moves(index - grid.stride(axis))) return true;
        return !grid.has(index, flag::closed_face(axis)) &&
               !grid.has(index - grid.stride(layer), flag::closed_face(axis));
    }

    uint32_t links(size_t index) const {
        if (!moves(index)) return 0;
        const size_t stride = grid.stride(axis);
        uint32_t bits = 0;
        if (joined_below(index)) {
            bits |= below;
            if (moves(index - stride) && joined_below(index - stride)) bits |= far_below;
        }
        if (joined_below(index + stride)) {
            bits |= above;
            if (moves(index + stride) && joined_below(index + 2 * stride)) bits |= far_above;
        }
        return bits << (layer * link_bits);
    }
};

}  // namespace

Advection::Advection(const Grid& grid) : grid_(grid) {
    for (int axis = 0; axis < 3; ++axis) {
        links_[axis].resize(grid.size());
        grid.for_runs([&](Run run) {
            for (int layer = 0; layer <= heat_layer; ++layer) {
                const Line line{grid, layer, axis};
                for (size_t i = run.begin; i < run.end; ++i) links_[axis][i] |= line.links(i);
            }
        });
    }
}

void Advection::carry(const Layers& velocity, const Vec3& wind, const Vec3& fastest, double seconds, Cargo& cargo,
                      Cargo& spare) {
    const double cells_per_speed = seconds / grid_.cell();
    for (int turn = 0; turn < 3; ++turn) {
        const int axis = backwards ? 2 - turn : turn;
        const double passes = std::clamp(std::ceil(fastest[axis] * cells_per_speed), 1.0, most_cells_per_substep);
        const Pass pass{.carrier = velocity[axis].data(),
                        .wind = static_cast<float>(wind[axis]),
                        .cells_per_speed = static_cast<float>(cells_per_speed / passes),
                        .links = links_[axis].data(),
                        .strides = grid_.strides(),
                        .axis = axis,
                        .from = cargo,
                        .to = spare};
        for (int done = 0; done < passes; ++done) {
            grid_.for_runs([&](Run run) { HWY_DYNAMIC_DISPATCH(advect)(pass, run); });
            std::swap(cargo, spare);
        }
    }
    backwards = !backwards;
}

}  // namespace plume::air
#endif
