#include "sim/emit/shapes/ring.h"

#define HWY_TARGET_INCLUDE "sim/emit/shapes/ring.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void sample_ring(const Vec3& tangent, const Vec3& bitangent, float spokes, const Rng& rng, Column3& offsets) {
    Column turns;
    rng.low_discrepancy(turns);
    offsets.set_uniform(false);
    for (size_t row = 0; row < rng.count; row += lanes) {
        Floats turn = load(turns, row);
        if (spokes > 0) turn = hn::Floor(turn * broadcast(spokes)) / broadcast(spokes);
        store(broadcast3(tangent) * cos_turns(turn) + broadcast3(bitangent) * sin_turns(turn), offsets, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(sample_ring);

void RingShape::sample(const Rng& rng, Column3& offsets) const {
    const Vec3 axis = glm::normalize(normal);
    const Vec3 tangent = radius * tangent_to(axis);
    HWY_DYNAMIC_DISPATCH(sample_ring)(tangent, glm::cross(tangent, axis), static_cast<float>(spokes), rng, offsets);
}

}  // namespace plume
#endif
