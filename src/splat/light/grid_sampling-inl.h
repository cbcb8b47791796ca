/// SIMD helpers for reading and writing the light grids.

#include <limits>

#include "core/simd/lanes-inl.h"
#include "splat/light/cascade_layout.h"
#include "splat/light/sweep.h"

#if defined(PLUME_SPLAT_LIGHT_GRID_SAMPLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_LIGHT_GRID_SAMPLING_INL
#undef PLUME_SPLAT_LIGHT_GRID_SAMPLING_INL
#else
#define PLUME_SPLAT_LIGHT_GRID_SAMPLING_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The grid cell around each of a vector of positions. A position outside the grid is clamped to its boundary.
struct GridCells {
    Ints index;        ///< The index of the cell's lowest corner.
    Floats3 fraction;  ///< The trilinear weights towards its highest corner.
    Mask inside;
};

HWY_INLINE GridCells cells_at(const LightGrid& grid, const Floats3& position) {
    const Floats3 unclamped =
        (position - broadcast3(grid.origin())) * broadcast(static_cast<float>(1 / grid.cell_size));
    const glm::vec3 last = glm::vec3(grid.count) - 1.001F;
    // Written so that a NaN in an unused lane also lands inside the grid.
    const auto clamp_or_zero = [](Floats x, float high) HWY_ATTR {
        return hn::IfThenElseZero(x > broadcast(0), hn::Min(x, broadcast(high)));
    };
    const Floats3 clamped{clamp_or_zero(unclamped.x, last.x), clamp_or_zero(unclamped.y, last.y),
                          clamp_or_zero(unclamped.z, last.z)};
    const Floats3 low{hn::Floor(clamped.x), hn::Floor(clamped.y), hn::Floor(clamped.z)};
    const glm::ivec3 strides = grid.strides();
    return {hn::ConvertTo(int_tag, low.x) + hn::ConvertTo(int_tag, low.y) * broadcast_int(strides.y) +
                hn::ConvertTo(int_tag, low.z) * broadcast_int(strides.z),
            clamped - low,
            hn::And(clamped.x == unclamped.x, hn::And(clamped.y == unclamped.y, clamped.z == unclamped.z))};
}

/// The optical depth of one of a beam's volumes between each position and the light.
HWY_INLINE Floats optical_depth_through(const BeamShadow& beam, const GridVolume& volume, const Floats3& position) {
    const Floats3 a = (broadcast3(volume.low) - position) * broadcast3(beam.inverse_to_light);
    const Floats3 b = (broadcast3(volume.high) - position) * broadcast3(beam.inverse_to_light);
    const Floats entry =
        hn::Max(hn::Max(hn::Min(a.x, b.x), hn::Min(a.y, b.y)), hn::Max(hn::Min(a.z, b.z), broadcast(0)));
    const Mask hits = entry < hn::Min(hn::Max(a.x, b.x), hn::Min(hn::Max(a.y, b.y), hn::Max(a.z, b.z)));
    if (hn::AllFalse(float_tag, hits)) return broadcast(0);

    const GridCells cells = cells_at(volume.grid, position + broadcast3(beam.to_light) * entry);
    const glm::ivec3 strides = volume.grid.strides();
    const auto edge = [&](int offset) HWY_ATTR {
        const float* pair = volume.values + offset;
        return mix(hn::GatherIndex(float_tag, pair, cells.index), hn::GatherIndex(float_tag, pair + 1, cells.index),
                   cells.fraction.x);
    };
    const Floats depth = mix(mix(edge(0), edge(strides.z), cells.fraction.z),
                             mix(edge(strides.y), edge(strides.y + strides.z), cells.fraction.z), cells.fraction.y);
    return hn::IfThenElseZero(hits, depth);
}

/// See `CascadeLayout`.
HWY_INLINE Floats cascade_scale(const CascadeLayout& layout, const Floats3& position) {
    const Floats3 offset = position - broadcast3(layout.apex);
    const Floats3 above = offset * broadcast3(layout.inverse_extent_above);
    const Floats3 below = offset * broadcast3(-layout.inverse_extent_below);
    const Floats by_box =
        hn::Max(hn::Max(hn::Max(above.x, below.x), hn::Max(above.y, below.y)), hn::Max(above.z, below.z));
    const Floats by_depth = dot(offset, broadcast3(layout.depth_gradient)) + broadcast(layout.scale_at_apex);
    return hn::Max(hn::Max(by_box, by_depth), broadcast(layout.min_scale));
}

/// The fraction of a particle that belongs to `cascade`. It sums to 1 over the cascades.
HWY_INLINE Floats cascade_weight(const CascadeLayout& layout, int cascade, Floats scale) {
    const auto inner_weight = [&](int index) HWY_ATTR {
        return clamp(
            (broadcast(1) - scale * broadcast(layout.inverse_limits[index])) * broadcast(1 / CascadeLayout::blend), 0,
            1);
    };
    return cascade == 0 ? inner_weight(0) : inner_weight(cascade) - inner_weight(cascade - 1);
}

/// The extremes of the values that it is given.
struct LaneRange {
    Floats low;
    Floats high;

    HWY_INLINE LaneRange() : low(broadcast(std::numeric_limits<float>::infinity())), high(hn::Neg(low)) {}
    HWY_INLINE void add(Mask mask, Floats values) {
        low = hn::IfThenElse(mask, hn::Min(low, values), low);
        high = hn::IfThenElse(mask, hn::Max(high, values), high);
    }
    HWY_INLINE float min() const { return hn::GetLane(hn::MinOfLanes(float_tag, low)); }
    HWY_INLINE float max() const { return hn::GetLane(hn::MaxOfLanes(float_tag, high)); }
};

/// The Henyey-Greenstein phase function, scaled so that isotropic scattering gives 1.
HWY_INLINE Floats henyey_greenstein(Floats cosine, float g) {
    const Floats base = broadcast(1 + g * g) - broadcast(2 * g) * cosine;
    return broadcast(1 - g * g) / (base * hn::Sqrt(base));
}

/// Beer-Lambert transmittance, mixed by `multiple_scattering` with that of thinner smoke (`scattered_extinction`).
HWY_INLINE Floats beam_transmittance(Floats optical_depth, float multiple_scattering) {
    static_assert(scattered_extinction == 1.F / 5);
    const Floats scattered = exp(hn::Min(optical_depth, broadcast(60)) * broadcast(-scattered_extinction));
    const Floats squared = scattered * scattered;
    return mix(squared * squared * scattered, scattered, broadcast(multiple_scattering));
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
