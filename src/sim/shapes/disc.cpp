#include "sim/shapes/disc.h"

#define HWY_TARGET_INCLUDE "sim/shapes/disc.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void scatter_over_disc(float radius, const Dice& dice, Columns& offsets) {
    (dice / "area").roll(offsets[0]);
    (dice / "turn").roll(offsets[2]);
    for (size_t row = 0; row < dice.count; row += lanes) {
        const Floats distance = all(radius) * hn::Sqrt(load(offsets[0], row));
        const Floats turn = load(offsets[2], row);
        store(distance * cos_turns(turn), offsets[0], row);
        store(distance * sin_turns(turn), offsets[2], row);
    }
    offsets[1].fill(0);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(scatter_over_disc);

void DiscShape::scatter(const Dice& dice, Columns& offsets) const {
    HWY_DYNAMIC_DISPATCH(scatter_over_disc)(static_cast<float>(radius), dice, offsets);
}

}  // namespace plume
#endif
