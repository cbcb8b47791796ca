#include "sim/air/advection.h"

#include <cmath>

#include "sim/air/limits.h"

#define HWY_TARGET_INCLUDE "sim/air/advection.cpp"
#include "sim/air/stencil-inl.h"

#ifndef PLUME_AIR_ADVECTION_SHARED
#define PLUME_AIR_ADVECTION_SHARED
namespace plume::air {
namespace {

/// The cargo's layers are the three velocities, then this.
constexpr int heat_layer = 3;

enum Link : uint32_t { far_below = 1, below = 2, above = 4, far_above = 8 };
constexpr int link_bits = 4;

struct Pass {
    const float* carrier;  ///< The velocity along the axis.
    float wind;
    float cells_per_speed;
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

/// The value that lies `shift` cells (-1 to 1) below `at`.
HWY_INLINE Floats value_upwind(const float* at, size_t stride, Floats shift, Words links, int layer) {
    const int first_bit = layer * link_bits;
    const Floats here = load(at);
    const Floats low = load(at - stride);
    const Floats high = load(at + stride);
    const Floats to_low = only_if(links, below << first_bit, low - here);
    const Floats to_high = only_if(links, above << first_bit, high - here);
    const Floats past_low = only_if(links, far_below << first_bit, load(at - 2 * stride) - low);
    const Floats past_high = only_if(links, far_above << first_bit, load(at + 2 * stride) - high);

    const Mask rising = shift > all(0);
    const Floats ahead = hn::IfThenElse(rising, to_low, to_high);
    const Floats behind = hn::IfThenElse(rising, to_high, to_low);
    const Floats beyond = hn::IfThenElse(rising, past_low, past_high);
    const Floats t = hn::Abs(shift);
    const Floats bend = (all(2) - t) * (ahead + behind) + (all(1) + t) * (beyond - ahead);
    const Floats change = t * (ahead - (all(1) - t) * all(1.0F / 6) * bend);
    return here + hn::Min(hn::Max(change, hn::Min(ahead, all(0))), hn::Max(ahead, all(0)));
}

void advect(const Pass& pass, Run run) {
    const size_t stride = pass.strides[pass.axis];
    const uint16_t* links = pass.links;
    const Floats wind = all(pass.wind);
    const Floats cells_per_speed = all(pass.cells_per_speed);
    for (int layer = 0; layer <= heat_layer; ++layer) {
        const bool is_heat = layer == heat_layer;
        const float* from = (is_heat ? pass.from.heat : pass.from.velocity[layer]).data();
        float* to = (is_heat ? pass.to.heat : pass.to.velocity[layer]).data();
        // The carrier at this layer's points is the mean of four faces, some of which may be the same.
        const size_t along = layer == pass.axis ? 0 : stride;
        const float* near = pass.carrier;
        const float* far = near - (is_heat || layer == pass.axis ? 0 : pass.strides[layer]);
        for (size_t i = run.begin; i < run.end; i += lanes) {
            const Floats sum = (load(near + i) + load(near + i + along)) + (load(far + i) + load(far + i + along));
            const Floats shift = clamp((sum * all(0.25F) + wind) * cells_per_speed, -1, 1);
            store(value_upwind(from + i, stride, shift, load(links + i), layer), to + i);
        }
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(advect);

/// One layer's points, seen along one axis.
struct Line {
    const Grid& grid;
    int layer;
    int axis;

    bool moves(size_t index) const {
        return grid.has(index, layer == heat_layer ? flag::inside : flag::open_face(layer));
    }

    /// Whether a point may see the one below it. A closed face holds the wall's own velocity, which all may see.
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
        const int axis = backwards_ ? 2 - turn : turn;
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
    backwards_ = !backwards_;
}

}  // namespace plume::air
#endif
