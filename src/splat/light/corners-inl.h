/// SIMD helpers for reading and writing the light grid.

#include "sim/lanes-inl.h"
#include "splat/light/sweep.h"

#if defined(PLUME_SPLAT_CORNERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_CORNERS_INL
#undef PLUME_SPLAT_CORNERS_INL
#else
#define PLUME_SPLAT_CORNERS_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The grid cell around each of a vector of positions. A position outside the grid is clamped to its boundary.
struct Cells {
    Ints index;  ///< The index of the cell's lowest corner.
    Floats3 share;  ///< The trilinear weights towards its highest corner.
    Mask inside;
};

HWY_INLINE Cells cells_at(const Lattice& lattice, const Floats3& position) {
    const Floats3 exact = (position - all3(lattice.origin())) * all(static_cast<float>(1 / lattice.cell));
    const glm::vec3 last = glm::vec3(lattice.count) - 1.001F;
    // Written so that a NaN in an unused lane also lands inside the grid.
    const auto bounded = [](Floats x, float high)
                             HWY_ATTR { return hn::IfThenElseZero(x > all(0), hn::Min(x, all(high))); };
    const Floats3 within{bounded(exact.x, last.x), bounded(exact.y, last.y), bounded(exact.z, last.z)};
    const Floats3 low{hn::Floor(within.x), hn::Floor(within.y), hn::Floor(within.z)};
    const glm::ivec3 strides = lattice.strides();
    return {hn::ConvertTo(int_tag, low.x) + hn::ConvertTo(int_tag, low.y) * all_ints(strides.y) +
                hn::ConvertTo(int_tag, low.z) * all_ints(strides.z),
            within - low, hn::And(within.x == exact.x, hn::And(within.y == exact.y, within.z == exact.z))};
}

/// Beer-Lambert transmittance, mixed by `multiple_scattering` with that of thinner smoke (`scattered_extinction`).
HWY_INLINE Floats transmitted(Floats depth, float multiple) {
    static_assert(scattered_extinction == 1.F / 5);
    const Floats scattered = exp(hn::Min(depth, all(60)) * all(-scattered_extinction));
    const Floats squared = scattered * scattered;
    return mix(squared * squared * scattered, scattered, all(multiple));
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
