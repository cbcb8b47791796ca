/// Conversion to half floats. Extends core/simd/lanes-inl.h, and is included in the same way.

#include "core/simd/lanes-inl.h"
#include "raster/tile.h"

#if defined(PLUME_RASTER_HALF_FLOAT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RASTER_HALF_FLOAT_INL
#undef PLUME_RASTER_HALF_FLOAT_INL
#else
#define PLUME_RASTER_HALF_FLOAT_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

inline constexpr hn::Rebind<uint16_t, decltype(float_tag)> half_tag;

/// Clamps to the positive half floats and rounds to nearest even. Highway's conversion truncates on a CPU without
/// F16C, so there the exponent is rebiased (127 - 15 = 112) and the 13 dropped bits are rounded by hand.
HWY_INLINE auto to_half(Floats value) {
    const Floats clamped = clamp(value, 0, max_half_float);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2  // AVX2 or better
    return hn::BitCast(half_tag, hn::DemoteTo(hn::Rebind<hwy::float16_t, decltype(float_tag)>(), clamped));
#else
    const Ints bits = hn::BitCast(int_tag, clamped);
    const Ints normal =
        hn::ShiftRight<13>(bits + broadcast_int(0xfff - (112 << 23)) + (hn::ShiftRight<13>(bits) & broadcast_int(1)));
    const Ints subnormal = hn::NearestInt(hn::Min(clamped, broadcast(0x1p-14F)) * broadcast(0x1p24F));
    return hn::DemoteTo(half_tag, hn::IfThenElse(bits < broadcast_int(113 << 23), subnormal, normal));
#endif
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
