#include "sim/forces/pull.h"

#define HWY_TARGET_INCLUDE "sim/forces/pull.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void pull_inward(const Pull& pull, const Stride& stride, const Column& strength, Columns& acceleration) {
    const size_t count = stride.batch.count();
    for (Column& axis : acceleration) spread(axis, count);
    const Floats half_step_squared = all(static_cast<float>(0.5 * stride.step_seconds * stride.step_seconds));
    const Floats3 center = all3(pull.center);
    const Floats3 axis = all3(pull.axis);
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 offset = load(stride.midway, row) - center;
        const Floats3 outward = offset - axis * dot(offset, axis);
        const Floats stiffness = all(static_cast<float>(pull.stiffness)) * load(strength, row);
        // Limits the stiffness to what the step can integrate; a stiffer spring would overshoot further each step.
        const Floats stable = stiffness / (all(1) + hn::Abs(stiffness) * half_step_squared);
        store(load(acceleration, row) - outward * stable, acceleration, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(pull_inward);

class PullActor final : public Actor {
public:
    explicit PullActor(const Pull& pull) : pull_(pull) { pull_.axis = unit_or(pull.axis, {0, 1, 0}); }

    void act(const Stride& stride, const Column& strength, Pushes& pushes) const override {
        HWY_DYNAMIC_DISPATCH(pull_inward)(pull_, stride, strength, pushes.acceleration);
    }

private:
    Pull pull_;
};

}  // namespace

std::unique_ptr<Actor> Pull::start(const Surroundings& /*surroundings*/) const {
    return std::make_unique<PullActor>(*this);
}

}  // namespace plume
#endif
