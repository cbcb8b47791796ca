#include "sim/forces/attractor.h"

#define HWY_TARGET_INCLUDE "sim/forces/attractor.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void apply_attractor(const Attractor& attractor, const ForceInput& input, const Column& strength,
                     Column3& acceleration) {
    const size_t count = input.batch.count();
    for (Column& axis : acceleration) expand_uniform(axis, count);
    const Floats radius = broadcast(static_cast<float>(attractor.radius));
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 inward = broadcast3(attractor.center) - load(input.midpoints, row);
        const Floats inverse_distance = broadcast(1) / hn::Max(hn::Sqrt(dot(inward, inward)), radius);
        Floats magnitude = load(strength, row) * broadcast(static_cast<float>(attractor.acceleration));
        if (attractor.falloff == Falloff::inverse_square)
            magnitude = magnitude * (radius * inverse_distance) * (radius * inverse_distance);
        store(load(acceleration, row) + inward * inverse_distance * magnitude, acceleration, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(apply_attractor);

class AttractorField final : public ForceField {
public:
    explicit AttractorField(const Attractor& attractor) : attractor_(attractor) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        HWY_DYNAMIC_DISPATCH(apply_attractor)(attractor_, input, strength, accumulator.acceleration);
    }

private:
    Attractor attractor_;
};

}  // namespace

std::unique_ptr<ForceField> Attractor::create_field(const ForceContext& /*context*/) const {
    return std::make_unique<AttractorField>(*this);
}

}  // namespace plume
#endif
