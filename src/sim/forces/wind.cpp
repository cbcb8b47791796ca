#include "sim/forces/wind.h"

#include "core/math/portable_math.h"

namespace plume {
namespace {

class WindField final : public ForceField {
public:
    explicit WindField(const Wind& wind) : wind_(wind) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        add_scaled(accumulator.air_velocity, strength, wind_.at(input.time), input.batch.count());
    }
    bool reads_particles() const override { return false; }

private:
    Wind wind_;
};

}  // namespace

Vec3 Wind::at(double time) const {
    return velocity + gust.velocity * glm::max(0.0, portable::sin_turns((time - start) / gust.period));
}

std::unique_ptr<ForceField> Wind::create_field(const ForceContext& /*context*/) const {
    return std::make_unique<WindField>(*this);
}

}  // namespace plume
