/// Half floats, and pixels as SIMD vectors. Extends core/simd/lanes-inl.h, and is included in the same way.

#include <algorithm>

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

HWY_INLINE auto to_signed_half(Floats value) {
    const Uints sign = hn::ShiftRight<16>(hn::BitCast(uint_tag, value)) & broadcast_uint(0x8000);
    return to_half(hn::Abs(value)) | hn::DemoteTo(half_tag, hn::BitCast(int_tag, sign));
}

HWY_INLINE Floats from_half(hn::Vec<decltype(half_tag)> bits) {
    return hn::PromoteTo(float_tag, hn::BitCast(hn::Rebind<hwy::float16_t, decltype(float_tag)>(), bits));
}

/// The four channels of a vector of pixels.
struct Floats4 {
    Floats x, y, z, w;
};

HWY_INLINE Floats4 load_pixels(const glm::vec4* pixels) {
    Floats4 channels;
    hn::LoadInterleaved4(float_tag, &pixels->x, channels.x, channels.y, channels.z, channels.w);
    return channels;
}

/// Each word has two half floats.
HWY_INLINE Floats4 unpack_halves(Uints first, Uints second) {
    const auto low = [](Uints words) HWY_ATTR { return from_half(hn::TruncateTo(half_tag, words)); };
    return {low(first), low(hn::ShiftRight<16>(first)), low(second), low(hn::ShiftRight<16>(second))};
}

HWY_INLINE Floats4 load_pixels(const HalfPixel* pixels) {
    Uints first, second;
    hn::LoadInterleaved2(uint_tag, reinterpret_cast<const uint32_t*>(pixels), first, second);
    return unpack_halves(first, second);
}

HWY_INLINE void store_pixels(const Floats4& channels, glm::vec4* pixels) {
    hn::StoreInterleaved4(channels.x, channels.y, channels.z, channels.w, float_tag, &pixels->x);
}

/// The values must not be negative.
HWY_INLINE void store_pixels(const Floats4& channels, HalfPixel* pixels) {
    hn::StoreInterleaved4(to_half(channels.x), to_half(channels.y), to_half(channels.z), to_half(channels.w), half_tag,
                          pixels->data());
}

/// These two touch no more than `count` pixels, for the end of a row.
template <class Pixel>
HWY_INLINE Floats4 load_pixels(const Pixel* pixels, size_t count) {
    if (count >= lanes) return load_pixels(pixels);
    Pixel padded[lanes] = {};
    std::copy_n(pixels, count, padded);
    return load_pixels(padded);
}

template <class Pixel>
HWY_INLINE void store_pixels(const Floats4& channels, Pixel* pixels, size_t count) {
    if (count >= lanes) return store_pixels(channels, pixels);
    Pixel padded[lanes];
    store_pixels(channels, padded);
    std::copy_n(padded, count, pixels);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
