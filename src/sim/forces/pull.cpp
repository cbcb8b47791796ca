#include "sim/forces/pull.h"

#define HWY_TARGET_INCLUDE "sim/forces/pull.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void apply_pull(const Pull& pull, const ForceInput& input, const Column& strength, Column3& acceleration) {
    const size_t count = input.batch.count();
    for (Column& axis : acceleration) expand_uniform(axis, count);
    const Floats half_step_squared = broadcast(static_cast<float>(0.5 * input.step_seconds * input.step_seconds));
    const Floats3 center = broadcast3(pull.center);
    const Floats3 axis = broadcast3(pull.axis);
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 offset = load(input.midpoints, row) - center;
        const Floats3 radial = offset - axis * dot(offset, axis);
        const Floats stiffness = broadcast(static_cast<float>(pull.stiffness)) * load(strength, row);
        // Limits the stiffness to what the step can integrate; a stiffer spring would overshoot further each step.
        const Floats stable_stiffness = stiffness / (broadcast(1) + hn::Abs(stiffness) * half_step_squared);
        store(load(acceleration, row) - radial * stable_stiffness, acceleration, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(apply_pull);

class PullField final : public ForceField {
public:
    explicit PullField(const Pull& pull) : pull_(pull) { pull_.axis = normalize_or(pull.axis, {0, 1, 0}); }

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        HWY_DYNAMIC_DISPATCH(apply_pull)(pull_, input, strength, accumulator.acceleration);
    }

private:
    Pull pull_;
};

}  // namespace

std::unique_ptr<ForceField> Pull::create_field(const ForceContext& /*context*/) const {
    return std::make_unique<PullField>(*this);
}

}  // namespace plume
#endif
