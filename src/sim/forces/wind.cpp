#include "sim/forces/wind.h"

#include "core/portable_math.h"

namespace plume {
namespace {

class WindActor final : public Actor {
public:
    explicit WindActor(const Wind& wind) : wind_(wind) {}

    void act(const Stride& stride, const Column& strength, Pushes& pushes) const override {
        add_scaled(pushes.air, strength, wind_.at(stride.time), stride.batch.count());
    }
    bool reads_particles() const override { return false; }

private:
    Wind wind_;
};

}  // namespace

Vec3 Wind::at(double time) const {
    return velocity + gust.velocity * glm::max(0.0, portable::sin_turns(time / gust.period));
}

std::unique_ptr<Actor> Wind::start(const Surroundings& /*surroundings*/) const {
    return std::make_unique<WindActor>(*this);
}

}  // namespace plume
