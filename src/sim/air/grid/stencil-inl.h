/// SIMD helpers for stencil kernels on the air's grid. Extends core/simd/lanes-inl.h, and is included in the same way.

#include "core/simd/lanes-inl.h"
#include "sim/air/grid/cell_groups.h"
#include "sim/air/grid/mac_grid.h"

#if defined(PLUME_SIM_AIR_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SIM_AIR_STENCIL_INL
#undef PLUME_SIM_AIR_STENCIL_INL
#else
#define PLUME_SIM_AIR_STENCIL_INL
#endif

/// Unrolls a loop over the axes, so that its vectors stay in registers.
#define PLUME_EACH_AXIS _Pragma("GCC unroll 3")

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

using namespace plume::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)
using plume::HWY_NAMESPACE::load;
using plume::HWY_NAMESPACE::store;

HWY_INLINE Floats load(const float* from) {
    return hn::LoadU(float_tag, from);
}

HWY_INLINE Uints load(const uint16_t* from) {
    return hn::PromoteTo(uint_tag, hn::LoadU(hn::Rebind<uint16_t, decltype(uint_tag)>(), from));
}

HWY_INLINE void store(Floats values, float* to) {
    hn::StoreU(values, float_tag, to);
}

/// For `for (const size_t i : VectorsOf(range))`: the index of the first lane of each vector in a range's groups.
class VectorsOf {
public:
    struct Iterator {
        const uint32_t* starts;
        size_t vector;

        HWY_INLINE size_t operator*() const { return starts[vector / per_group] + vector % per_group * lanes; }
        HWY_INLINE void operator++() { ++vector; }
        HWY_INLINE bool operator!=(const Iterator& other) const { return vector != other.vector; }
    };

    HWY_INLINE explicit VectorsOf(const GroupRange& range) : starts_(range.starts) {}
    HWY_INLINE Iterator begin() const { return {starts_.data(), 0}; }
    HWY_INLINE Iterator end() const { return {starts_.data(), starts_.size() * per_group}; }

private:
    static constexpr size_t per_group = group_size / lanes;
    std::span<const uint32_t> starts_;
};

/// `bit` must have exactly one bit set.
HWY_INLINE Mask has(Uints flags, uint32_t bit) {
    return hn::RebindMask(float_tag, hn::TestBit(flags, broadcast_uint(bit)));
}

HWY_INLINE Floats zero_unless(Uints flags, uint32_t bit, Floats values) {
    return hn::IfThenElseZero(has(flags, bit), values);
}

/// True for most vectors of cells, which can then skip masking. A kernel must give identical results either way.
HWY_INLINE bool clear_of_walls(Uints flags) {
    return hn::AllFalse(float_tag, has(flags, flag::beside_wall));
}

/// Zeroes tiny values. Decaying ones would otherwise become denormals, which are a hundred times slower.
HWY_INLINE Floats flush_to_zero(Floats values) {
    return hn::IfThenZeroElse(hn::Abs(values) < broadcast(1e-12F), values);
}

/// The mean of a cell's two faces along an axis.
HWY_INLINE Floats face_average(const float* lower_face, size_t stride) {
    return broadcast(0.5F) * (load(lower_face) + load(lower_face + stride));
}

HWY_INLINE Floats length(const Floats3& vector) {
    return hn::Sqrt(dot(vector, vector));
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
