#include "sim/forces/gravity.h"

namespace plume {
namespace {

class GravityField final : public ForceField {
public:
    explicit GravityField(const Vec3& acceleration) : acceleration_(acceleration) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        add_scaled(accumulator.acceleration, strength, acceleration_, input.batch.count());
    }
    bool reads_particles() const override { return false; }

private:
    Vec3 acceleration_;
};

}  // namespace

std::unique_ptr<ForceField> Gravity::create_field(const ForceContext& /*context*/) const {
    return std::make_unique<GravityField>(acceleration);
}

}  // namespace plume
