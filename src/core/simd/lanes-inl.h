/// Types and maths for SIMD kernels, on top of Highway. A lane is one element of a SIMD vector.
/// A source file that defines HWY_TARGET_INCLUDE as its own path and then includes this is compiled once for each
/// instruction set. Everything here uses only correctly rounded IEEE 754 operations, so gives the same bits in each.

#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

#include "core/simd/column.h"

#if defined(PLUME_CORE_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_CORE_SIMD_LANES_INL
#undef PLUME_CORE_SIMD_LANES_INL
#else
#define PLUME_CORE_SIMD_LANES_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, max_lanes> float_tag;
inline constexpr hn::CappedTag<int32_t, max_lanes> int_tag;
inline constexpr hn::CappedTag<uint32_t, max_lanes> uint_tag;
inline constexpr size_t lanes = hn::MaxLanes(float_tag);

using Floats = hn::Vec<decltype(float_tag)>;
using Ints = hn::Vec<decltype(int_tag)>;
using Uints = hn::Vec<decltype(uint_tag)>;
using Mask = hn::Mask<decltype(float_tag)>;

HWY_INLINE Floats broadcast(float value) {
    return hn::Set(float_tag, value);
}
HWY_INLINE Ints broadcast_int(int32_t value) {
    return hn::Set(int_tag, value);
}
HWY_INLINE Uints broadcast_uint(uint32_t value) {
    return hn::Set(uint_tag, value);
}

/// Highway 1.0's `Iota` and `FirstN` store their lanes one at a time, and the load after that stalls.
template <class Lane>
alignas(64) inline constexpr Lane lane_numbers[max_lanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/// `first`, and one more in each further lane.
HWY_INLINE Ints iota(int32_t first) {
    return hn::Load(int_tag, lane_numbers<int32_t>) + broadcast_int(first);
}
HWY_INLINE Floats iota_floats(float first) {
    return hn::Load(float_tag, lane_numbers<float>) + broadcast(first);
}
HWY_INLINE Mask first_lanes(size_t count) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    return hn::FirstN(float_tag, count);  // a mask register
#else
    return hn::RebindMask(float_tag, iota(0) < broadcast_int(static_cast<int32_t>(count)));
#endif
}

/// Rounds towards zero, in one instruction. Unlike `ConvertTo`, its result on overflow depends on the architecture.
HWY_INLINE Ints truncate_in_range(Floats values) {
#if HWY_TARGET == HWY_AVX3
    return Ints{_mm512_maskz_cvttps_epi32(0xffff, values.raw)};  // GCC 12 warns about the form with no mask
#elif HWY_TARGET == HWY_AVX2
    return Ints{_mm256_cvttps_epi32(values.raw)};
#elif HWY_TARGET == HWY_SSE4
    return Ints{_mm_cvttps_epi32(values.raw)};
#else
    return hn::ConvertTo(int_tag, values);
#endif
}

HWY_INLINE Floats load(const Column& column, size_t row) {
    return hn::Load(float_tag, column.rows.data() + (row & column.mask));
}
/// Does not change whether the column is uniform: the caller must set that.
HWY_INLINE void store(Floats values, Column& column, size_t row) {
    hn::Store(values, float_tag, column.rows.data() + row);
}

/// Rewrites the other lanes too, so only one thread may use the whole vector. AVX2's masked store would not, but on AMD
/// it is many times slower.
HWY_INLINE void store_where(Mask where, Floats value, float* target) {
    hn::StoreU(hn::IfThenElse(where, value, hn::LoadU(float_tag, target)), float_tag, target);
}
HWY_INLINE void store_where(Mask where, uint32_t value, uint32_t* target) {
    hn::StoreU(hn::IfThenElse(hn::RebindMask(uint_tag, where), broadcast_uint(value), hn::LoadU(uint_tag, target)),
               uint_tag, target);
}

/// The tail mask: the lanes of the vector at `row` whose rows are below `count`.
HWY_INLINE Mask active_lanes(size_t row, size_t count) {
    return first_lanes(std::min(count - row, lanes));
}

/// Bit i is lane i.
HWY_INLINE uint32_t mask_bits(Mask mask) {
    std::array<uint8_t, 8> bytes{};
    hn::StoreMaskBits(float_tag, mask, bytes.data());
    return bytes[0] | bytes[1] << 8;
}

/// out = function(inputs...), row by row. `out` is uniform if all the inputs are, and may alias one of them.
template <class Function, class... Inputs>
HWY_INLINE void map_rows(Column& out, size_t count, const Function& function, const Inputs&... inputs) {
    const bool uniform = (inputs.is_uniform() && ...);
    // Backwards, so that a uniform input that is also the output is overwritten last.
    for (size_t vectors = uniform ? 1 : (count + lanes - 1) / lanes; vectors-- > 0;) {
        store(function(load(inputs, vectors * lanes)...), out, vectors * lanes);
    }
    out.set_uniform(uniform);
}

HWY_INLINE Floats clamp(Floats x, float low, float high) {
    return hn::Min(hn::Max(x, broadcast(low)), broadcast(high));
}

HWY_INLINE Floats mix(Floats from, Floats to, Floats fraction) {
    return from + (to - from) * fraction;
}

/// c0 + c1 x + c2 x² + ..., by Horner's rule.
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return broadcast(first);
    } else {
        return broadcast(first) + x * polynomial(x, rest...);
    }
}

/// sin(2π × turns), with an absolute error of about 2e-7.
HWY_INLINE Floats sin_turns(Floats turns) {
    const Floats wrapped = turns - hn::Round(turns);
    const Floats folded = hn::CopySign(hn::Min(hn::Abs(wrapped), broadcast(0.5F) - hn::Abs(wrapped)), wrapped);
    return folded *
           polynomial(folded * folded, 6.28318531F, -41.3417022F, 81.6052493F, -76.7058598F, 42.0586939F, -15.0946426F);
}
HWY_INLINE Floats cos_turns(Floats turns) {
    return sin_turns(turns + broadcast(0.25F));
}

/// 2^x, with a relative error of about 3e-7. x is clamped to ±100.
HWY_INLINE Floats exp2(Floats x) {
    const Floats bounded = clamp(x, -100, 100);
    const Floats whole = hn::Round(bounded);
    const Ints exponent = hn::ShiftLeft<23>(hn::ConvertTo(int_tag, whole) + broadcast_int(127));
    return hn::BitCast(float_tag, exponent) * polynomial(bounded - whole, 1.0F, 0.693147181F, 0.240226507F,
                                                         0.0555041087F, 0.00961812911F, 0.00133335581F, 1.54035304e-4F);
}
HWY_INLINE Floats exp(Floats x) {
    return exp2(x * broadcast(1.44269504F));
}

/// A vector or a colour in each lane.
struct Floats3 {
    Floats x, y, z;
};

template <class Vector>
HWY_INLINE Floats3 broadcast3(const Vector& vector) {
    return {broadcast(static_cast<float>(vector.x)), broadcast(static_cast<float>(vector.y)),
            broadcast(static_cast<float>(vector.z))};
}
HWY_INLINE Floats3 load(const Column3& columns, size_t row) {
    return {load(columns[0], row), load(columns[1], row), load(columns[2], row)};
}
HWY_INLINE void store(const Floats3& values, Column3& columns, size_t row) {
    store(values.x, columns[0], row);
    store(values.y, columns[1], row);
    store(values.z, columns[2], row);
}
HWY_INLINE Floats3 operator+(const Floats3& a, const Floats3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Floats3 operator-(const Floats3& a, const Floats3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Floats3 operator*(const Floats3& a, const Floats3& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}
HWY_INLINE Floats3 operator*(const Floats3& a, Floats scale) {
    return {a.x * scale, a.y * scale, a.z * scale};
}
HWY_INLINE Floats3 select(Mask mask, const Floats3& if_true, const Floats3& if_false) {
    return {hn::IfThenElse(mask, if_true.x, if_false.x), hn::IfThenElse(mask, if_true.y, if_false.y),
            hn::IfThenElse(mask, if_true.z, if_false.z)};
}
HWY_INLINE Floats max_abs_component(const Floats3& vector) {
    return hn::Max(hn::Max(hn::Abs(vector.x), hn::Abs(vector.y)), hn::Abs(vector.z));
}
HWY_INLINE Floats dot(const Floats3& a, const Floats3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Floats3 cross(const Floats3& a, const Floats3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
