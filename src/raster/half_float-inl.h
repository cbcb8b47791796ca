/// Half floats, and pixels as SIMD vectors. Extends core/simd/lanes-inl.h, and is included in the same way.

#include <algorithm>

#include "core/simd/lanes-inl.h"
#include "raster/packed_pixels.h"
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
    if constexpr (lanes <= 8) {  // then no shuffle crosses 128 bits
        hn::Vec<decltype(half_tag)> x, y, z, w;
        hn::LoadInterleaved4(half_tag, pixels->data(), x, y, z, w);
        return {from_half(x), from_half(y), from_half(z), from_half(w)};
    } else {
        Uints first, second;
        hn::LoadInterleaved2(uint_tag, reinterpret_cast<const uint32_t*>(pixels), first, second);
        return unpack_halves(first, second);
    }
}

HWY_INLINE void store_pixels(const Floats4& channels, glm::vec4* pixels) {
    hn::StoreInterleaved4(channels.x, channels.y, channels.z, channels.w, float_tag, &pixels->x);
}

/// The values must not be negative.
HWY_INLINE void store_pixels(const Floats4& channels, HalfPixel* pixels) {
    hn::StoreInterleaved4(to_half(channels.x), to_half(channels.y), to_half(channels.z), to_half(channels.w), half_tag,
                          pixels->data());
}

HWY_INLINE Floats4 load_pixels(const float* pixels) {
    const Floats zero = broadcast(0);
    return {hn::LoadU(float_tag, pixels), zero, zero, zero};
}

HWY_INLINE void store_pixels(const Floats4& channels, float* pixels) {
    hn::StoreU(channels.x, float_tag, pixels);
}

// The formats of packed_pixels.h have three channels. A fourth is not stored, and loads as 0.

template <int first, int count>
HWY_INLINE Floats bit_field(Uints words) {
    return hn::ConvertTo(float_tag,
                         hn::BitCast(int_tag, hn::ShiftRight<first>(words) & broadcast_uint((1U << count) - 1)));
}

/// Rounds each channel, which must not be negative, into a field of `count` bits.
template <int count>
HWY_INLINE Uints to_bit_fields(const Floats3& levels) {
    const auto field = [](Floats level) HWY_ATTR { return hn::BitCast(uint_tag, hn::NearestInt(level)); };
    return field(levels.x) | hn::ShiftLeft<count>(field(levels.y)) | hn::ShiftLeft<2 * count>(field(levels.z));
}

HWY_INLINE Floats4 load_pixels(const Rgb9e5* pixels) {
    const Uints words = hn::LoadU(uint_tag, &pixels->bits);
    const Floats unit = hn::BitCast(
        float_tag, hn::ShiftLeft<23>(hn::ShiftRight<27>(words) + broadcast_uint(Rgb9e5::least_exponent - 8)));
    return {bit_field<0, 9>(words) * unit, bit_field<9, 9>(words) * unit, bit_field<18, 9>(words) * unit, broadcast(0)};
}

HWY_INLINE void store_pixels(const Floats4& channels, Rgb9e5* pixels) {
    const auto limit = [](Floats value) HWY_ATTR { return clamp(value, 0, Rgb9e5::max_value); };
    const Floats3 color{limit(channels.x), limit(channels.y), limit(channels.z)};
    const Floats largest =
        hn::Max(hn::Max(color.x, color.y), hn::Max(color.z, broadcast(0x1p-16F))) * broadcast(1 + 0x1p-9F);
    const Uints exponent = hn::ShiftRight<23>(hn::BitCast(uint_tag, largest));
    const Floats scale = hn::BitCast(float_tag, hn::ShiftLeft<23>(broadcast_uint(2 * 127 + 8) - exponent));
    hn::StoreU(to_bit_fields<9>(color * scale) | hn::ShiftLeft<27>(exponent - broadcast_uint(Rgb9e5::least_exponent)),
               uint_tag, &pixels->bits);
}

HWY_INLINE Floats4 load_pixels(const PackedNormal* pixels) {
    const Uints words = hn::LoadU(uint_tag, &pixels->bits);
    const auto decode = [](Floats level) HWY_ATTR {
        return (level - broadcast(PackedNormal::one)) * broadcast(1 / PackedNormal::one);
    };
    return {decode(bit_field<0, 10>(words)), decode(bit_field<10, 10>(words)), decode(bit_field<20, 10>(words)),
            broadcast(0)};
}

HWY_INLINE void store_pixels(const Floats4& channels, PackedNormal* pixels) {
    const auto encode = [](Floats value)
                            HWY_ATTR { return (clamp(value, -1, 1) + broadcast(1)) * broadcast(PackedNormal::one); };
    hn::StoreU(to_bit_fields<10>({encode(channels.x), encode(channels.y), encode(channels.z)}), uint_tag,
               &pixels->bits);
}

HWY_INLINE Floats4 load_pixels(const PackedDepths* pixels) {
    Floats nearest, rest;
    hn::LoadInterleaved2(float_tag, &pixels->nearest, nearest, rest);
    const Uints words = hn::BitCast(uint_tag, rest);
    const Floats span = hn::BitCast(float_tag, hn::ShiftRight<1>(words & broadcast_uint(~PackedDepths::fraction_mask)));
    return {nearest, nearest + span,
            bit_field<0, PackedDepths::fraction_bits>(words) * broadcast(1 / PackedDepths::whole), broadcast(0)};
}

HWY_INLINE void store_pixels(const Floats4& channels, PackedDepths* pixels) {
    const Uints span = hn::ShiftLeft<1>(hn::BitCast(uint_tag, hn::Max(channels.y - channels.x, broadcast(0))));
    const Uints rounded =
        (span + broadcast_uint(PackedDepths::fraction_mask)) & broadcast_uint(~PackedDepths::fraction_mask);
    const Uints fraction =
        hn::BitCast(uint_tag, hn::NearestInt(clamp(channels.z, 0, 1) * broadcast(PackedDepths::whole)));
    hn::StoreInterleaved2(channels.x, hn::BitCast(float_tag, rounded | fraction), float_tag, &pixels->nearest);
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
