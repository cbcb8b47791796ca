/// A float sum over rows that has the same bits on every instruction set. Included as lanes-inl.h is.

#include <array>
#include <numeric>

#include "core/simd/lanes-inl.h"

#if defined(PLUME_CORE_SIMD_ORDERED_SUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_CORE_SIMD_ORDERED_SUM_INL
#undef PLUME_CORE_SIMD_ORDERED_SUM_INL
#else
#define PLUME_CORE_SIMD_ORDERED_SUM_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Keeps `max_lanes` partial sums whatever the width of a vector, so the rounding is always the same.
class OrderedSum {
public:
    /// `row` is that of the first lane, and a multiple of `lanes`.
    HWY_INLINE void add(Floats values, size_t row) {
        float* partial_sum = &partial_sums_[row % max_lanes];
        hn::Store(hn::Load(float_tag, partial_sum) + values, float_tag, partial_sum);
    }
    HWY_INLINE void add(Mask mask, Floats values, size_t row) { add(hn::IfThenElseZero(mask, values), row); }
    double total() const { return std::accumulate(partial_sums_.begin(), partial_sums_.end(), 0.0); }

private:
    alignas(64) std::array<float, max_lanes> partial_sums_{};
};

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
