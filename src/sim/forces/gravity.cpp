#include "sim/forces/gravity.h"

namespace plume {
namespace {

class GravityActor final : public Actor {
public:
    explicit GravityActor(const Vec3& acceleration) : acceleration_(acceleration) {}

    void act(const Stride& stride, const Column& strength, Pushes& pushes) const override {
        add_scaled(pushes.acceleration, strength, acceleration_, stride.batch.count());
    }
    bool reads_particles() const override { return false; }

private:
    Vec3 acceleration_;
};

}  // namespace

std::unique_ptr<Actor> Gravity::start(const Surroundings& /*surroundings*/) const {
    return std::make_unique<GravityActor>(acceleration);
}

}  // namespace plume
