#include "sim/forces/vortex.h"

#define HWY_TARGET_INCLUDE "sim/forces/vortex.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void apply_vortex(const Vortex& vortex, const ForceInput& input, const Column& strength, Column3& air_velocity) {
    const size_t count = input.batch.count();
    for (Column& axis : air_velocity) expand_uniform(axis, count);
    const Vec3 axis = glm::normalize(vortex.axis);
    const Floats inverse_radius_squared = broadcast(static_cast<float>(1 / (vortex.radius * vortex.radius)));
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 offset = load(input.midpoints, row) - broadcast3(vortex.center);
        const Floats3 radial = offset - broadcast3(axis) * dot(offset, broadcast3(axis));
        const Floats3 velocity = cross(broadcast3(axis * vortex.swirl), radial) + broadcast3(axis * vortex.lift) -
                                 radial * broadcast(static_cast<float>(vortex.inflow));
        store(load(air_velocity, row) +
                  velocity * (load(strength, row) / (broadcast(1) + dot(radial, radial) * inverse_radius_squared)),
              air_velocity, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(apply_vortex);

class VortexField final : public ForceField {
public:
    explicit VortexField(const Vortex& vortex) : vortex_(vortex) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        HWY_DYNAMIC_DISPATCH(apply_vortex)(vortex_, input, strength, accumulator.air_velocity);
    }

private:
    Vortex vortex_;
};

}  // namespace

std::unique_ptr<ForceField> Vortex::create_field(const ForceContext& /*context*/) const {
    return std::make_unique<VortexField>(*this);
}

}  // namespace plume
#endif
