#include "sim/shapes/ring.h"

#define HWY_TARGET_INCLUDE "sim/shapes/ring.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void scatter_round_ring(float radius, const Dice& dice, Columns& offsets) {
    dice.deal(offsets[0]);
    offsets[2].set_uniform(false);
    for (size_t row = 0; row < dice.count; row += lanes) {
        const Floats turn = load(offsets[0], row);
        store(all(radius) * cos_turns(turn), offsets[0], row);
        store(all(radius) * sin_turns(turn), offsets[2], row);
    }
    offsets[1].fill(0);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(scatter_round_ring);

void RingShape::scatter(const Dice& dice, Columns& offsets) const {
    HWY_DYNAMIC_DISPATCH(scatter_round_ring)(static_cast<float>(radius), dice, offsets);
}

}  // namespace plume
#endif
