/// SIMD helpers for reading and writing the light grid.

#include "core/simd/lanes-inl.h"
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
