#include "sim/forces/diffusion.h"

#include <cmath>

#include "sim/shapes/box.h"

namespace plume {
namespace {

class DiffusionActor final : public Actor {
public:
    DiffusionActor(double coefficient, RandomKey key) : coefficient_(coefficient), key_(key) {}

    void act(const Stride& stride, const Column& strength, Pushes& pushes) const override {
        // A uniform distribution of width w has variance w²/12, and a few such steps sum to nearly a Gaussian.
        const BoxShape speeds{Vec3(std::sqrt(24 * coefficient_ / stride.step_seconds))};
        Columns wander;
        speeds.scatter(stride.batch.dice() / key_.bits() / stride.step, wander);
        add_scaled(pushes.wander, strength, wander, stride.batch.count());
    }
    bool reads_particles() const override { return false; }

private:
    double coefficient_;
    RandomKey key_;
};

}  // namespace

std::unique_ptr<Actor> Diffusion::start(const Surroundings& surroundings) const {
    return std::make_unique<DiffusionActor>(coefficient, surroundings.key);
}

}  // namespace plume
