#include "sim/step/wrap.h"

#include "sim/particles/trail_history.h"

#define HWY_TARGET_INCLUDE "sim/step/wrap.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void wrap_axis(float center, float size, int axis, Block& block) {
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats x = load(block.position[axis], row);
        const Floats shift = hn::Round((x - broadcast(center)) / broadcast(size)) * broadcast(size);
        if (hn::AllTrue(float_tag, shift == broadcast(0))) continue;
        store(x - shift, block.position[axis], row);
        for (size_t column = TrailHistory::column_of(0, axis); column < block.history.size(); column += 3) {
            store(load(block.history[column], row) - shift, block.history[column], row);
        }
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(wrap_axis);

void Wrap::apply(Block& block) const {
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] < length_limits.min) continue;
        HWY_DYNAMIC_DISPATCH(wrap_axis)(static_cast<float>(center[axis]), static_cast<float>(size[axis]), axis, block);
    }
}

}  // namespace plume
#endif
