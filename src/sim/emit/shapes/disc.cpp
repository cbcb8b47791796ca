#include "sim/emit/shapes/disc.h"

#define HWY_TARGET_INCLUDE "sim/emit/shapes/disc.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void sample_disc(float radius, const Rng& rng, Column3& offsets) {
    (rng / "area").uniform(offsets[0]);
    (rng / "turn").uniform(offsets[2]);
    for (size_t row = 0; row < rng.count; row += lanes) {
        const Floats distance = broadcast(radius) * hn::Sqrt(load(offsets[0], row));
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

HWY_EXPORT(sample_disc);

void DiscShape::sample(const Rng& rng, Column3& offsets) const {
    HWY_DYNAMIC_DISPATCH(sample_disc)(static_cast<float>(radius), rng, offsets);
}

}  // namespace plume
#endif
