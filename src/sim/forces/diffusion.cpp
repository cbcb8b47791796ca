#include "sim/forces/diffusion.h"

#include <cmath>

#include "sim/emit/shapes/box.h"

namespace plume {
namespace {

class DiffusionField final : public ForceField {
public:
    DiffusionField(double coefficient, RandomKey key) : coefficient_(coefficient), key_(key) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        // A uniform distribution of width w has variance w²/12, and a few such steps sum to nearly a Gaussian.
        const BoxShape velocity_box{Vec3(std::sqrt(24 * coefficient_ / input.step_seconds))};
        Column3 velocities;
        velocity_box.sample(input.batch.rng() / key_.bits() / input.step, velocities);
        add_scaled(accumulator.diffusion_velocity, strength, velocities, input.batch.count());
    }
    bool reads_particles() const override { return false; }

private:
    double coefficient_;
    RandomKey key_;
};

}  // namespace

std::unique_ptr<ForceField> Diffusion::create_field(const ForceContext& context) const {
    return std::make_unique<DiffusionField>(coefficient, context.key);
}

}  // namespace plume
