/// The forces that have a centre, and regions.

#include <numbers>

#include "sim/support.h"

namespace plume {
namespace {

TEST(Attractor, HoldsACircularOrbitOfKeplersPeriodAndIsASpringInside) {
    Emitter emitter = burst_of(1);
    emitter.position = Vec3(4, 0, 0);
    emitter.velocity = Vec3(0, 0, 2);  // v² = GM / r, with GM = 4 × 2²
    plume::SimulationSetup setup{.forces = {{Attractor{.radius = 2, .acceleration = 4}}}, .emitters = {emitter}};
    EXPECT_TRUE(near(particles_at(setup, 6 * std::numbers::pi).at(0).position, {-4, 0, 0}, 5e-3));
    setup.emitters[0].position = Vec3(1, 0, 0);
    setup.emitters[0].velocity = Vec3(0.0);
    EXPECT_NEAR(particles_at(setup, 2).at(0).position.x, std::cos(2 * std::sqrt(2.0)), 1e-3);
}

TEST(Vortex, CarriesALightParticleRoundAtItsRate) {
    Emitter emitter = burst_of(1);
    emitter.position = Vec3(2, 0, 0);
    emitter.drag = 1e5;
    const plume::SimulationSetup setup{.forces = {{Vortex{.swirl = 3, .radius = 2, .lift = 1}}}, .emitters = {emitter}};
    EXPECT_TRUE(near(particles_at(setup, 1).at(0).position, {2 * std::cos(1.5), 0.5, -2 * std::sin(1.5)}, 2e-3));
}

TEST(Region, LetsAForceActOnlyInsideAndHalfWayThroughItsFade) {
    const auto speed_at = [](const Region& region, const Vec3& point) {
        Emitter emitter = burst_of(1);
        emitter.position = point;
        const plume::SimulationSetup setup{.forces = {{.kind = Gravity{{0, 0, 1e-3}}, .region = region}},
                                           .emitters = {emitter}};
        return 1e3 * particles_at(setup, 1).at(0).velocity.z;
    };
    const Region box{.center = Vec3(10, 0, 0), .size = Vec3(2, 4, 2)};
    const Region ball{.radius = 1, .fade = 2};
    EXPECT_NEAR(speed_at(box, {10.9, 1.9, 0}), 1, 1e-4);
    EXPECT_EQ(speed_at(box, {11.1, 0, 0}), 0);
    EXPECT_NEAR(speed_at(ball, {1.2, 1.6, 0}), 0.5, 1e-4);
    EXPECT_EQ(speed_at(ball, {3, 0.1, 0}), 0);
}

}  // namespace
}  // namespace plume
