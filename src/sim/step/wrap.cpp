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

void clip_flight_to_slab(float center, float size, int axis, const Block& block, Column& before, Column& after) {
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats velocity = load(block.velocity[axis], row);
        const Floats offset = load(block.position[axis], row) - broadcast(center);
        const Floats ahead = hn::IfThenElse(velocity < broadcast(0), hn::Neg(offset), offset);
        const auto clip = [&](Floats distance, Column& seconds) HWY_ATTR {
            const Floats limit = hn::Max(distance, broadcast(1e-20F)) / hn::Max(hn::Abs(velocity), broadcast(1e-25F));
            store(hn::Min(load(seconds, row), limit), seconds, row);
        };
        clip(broadcast(0.5F * size) + ahead, before);
        clip(broadcast(0.5F * size) - ahead, after);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(wrap_axis);
HWY_EXPORT(clip_flight_to_slab);

void Wrap::clip_flight(const Block& block, Column& before, Column& after) const {
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] < length_limits.min) continue;
        HWY_DYNAMIC_DISPATCH(clip_flight_to_slab)
        (static_cast<float>(center[axis]), static_cast<float>(size[axis]), axis, block, before, after);
    }
}

void Wrap::apply(Block& block) const {
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] < length_limits.min) continue;
        HWY_DYNAMIC_DISPATCH(wrap_axis)(static_cast<float>(center[axis]), static_cast<float>(size[axis]), axis, block);
    }
}

}  // namespace plume
#endif
