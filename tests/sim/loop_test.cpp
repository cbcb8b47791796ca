/// A looped setup repeats bit for bit.

#include "sim/loop.h"

#include <gmock/gmock.h>

#include "sim/support.h"

namespace plume {
namespace {

/// 50 frames at 29.97 a second.
constexpr double period = 50 * 1.001 / 30;

SimulationSetup make_looping(const SimulationSetup& setup) {
    Diagnostics diagnostics;
    std::vector<std::string> changes;
    const LoopPlan loop = plan_loop(setup, period, diagnostics, changes);
    EXPECT_TRUE(diagnostics.entries().empty());
    return apply_loop(setup, loop);
}

SimulationSetup animated_setup() {
    RigidMotion rocking;
    rocking.rotation.min = rocking.rotation.max = Vec3(1.0);
    rocking.rotation.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {0.8, {0, 0, 20}}, {period, Vec3(0.0)}}};
    SimulationSetup setup{
        .forces = {{Gravity{{0, -2, 0}}},
                   {Wind{{}, {{2, 0, 0}, 0.7}}},
                   {Turbulence{.keys = {{0, 1}}}},
                   {Diffusion{0.01}}},
        .colliders = {
            {.geometry = Plane{.center = {0, -1, 0}, .size = Vec2(9)}, .response = Bounce{}, .motion = rocking}}};
    Emitter slow{
        .name = "slow", .shape = RingShape{0.3}, .rate = 100.3, .life = {2, 4}, .flicker = Flicker{}, .drag = 1};
    slow.bursts = {{0, 20}, {-0.3, 5, 0.45}};
    Emitter chips{.name = "chips", .parent = ParentLink{"slow", SpawnTrigger::collision, {0, 3}}, .life = 0.7};
    chips.velocity = VelocityCone{.spread = 40};
    const Emitter dust{.name = "dust", .parent = ParentLink{"chips", SpawnTrigger::path, 2}, .life = 0.3};
    setup.emitters = {slow, chips, dust, {.name = "crowd", .population = 50, .life = {0.5, 1}}};
    return setup;
}

TEST(LoopPlan, EndsAsItBeganAlsoForChildrenAndLivesLongerThanThePeriod) {
    const auto setup = make_looping(animated_setup());
    const uint64_t first = hash_at(setup, 0);
    EXPECT_EQ(hash_at(setup, period), first);
    EXPECT_EQ(hash_at(setup, 7 * period), first);
    EXPECT_NE(hash_at(setup, period / 2), first);
    EXPECT_EQ(hash_at(setup, 1.3 * period), hash_at(setup, 0.3 * period));

    const std::vector<Particle> particles = particles_at(setup, 0);
    for (size_t emitter = 0; emitter < 4; ++emitter)
        EXPECT_GT(std::ranges::count(particles, emitter, &Particle::emitter), 20);
}

TEST(LoopPlan, RoundsBirthsToAWholeNumberAndSaysSo) {
    const plume::SimulationSetup original{.emitters = {{.name = "p", .rate = 10, .life = period}}};
    Diagnostics diagnostics;
    std::vector<std::string> changes;
    const auto setup = apply_loop(original, plan_loop(original, period, diagnostics, changes));
    EXPECT_EQ(particles_at(setup, 0.01).size(), 17U);
    EXPECT_THAT(changes, testing::Contains("the births of \"p\" from 16.68333 to 17"));
}

TEST(LoopPlan, GrowsPlantsOnlyOnce) {
    const Emitter blades{.name = "p", .bursts = {{-2, 30}}, .life = 1e6, .travel = 1, .velocity = Vec3(0, 1, 0)};
    const std::vector<Particle> particles = particles_at(make_looping({.warmup = 2, .emitters = {blades}}), period);
    ASSERT_EQ(particles.size(), 30U);
    EXPECT_TRUE(near(particles[0].position, {0, 1, 0}, 1e-5));
}

TEST(LoopPlan, UsesTheTimeAverageOfSimulatedAir) {
    const Air air{.size = Vec3(3), .cell = 0.2, .sources = {{.radius = 0.4, .velocity = Vec3(0, 1, 0)}}};
    const auto setup =
        make_looping({.forces = {{air}}, .emitters = {{.name = "p", .rate = 60, .life = 0.3, .drag = 1000}}});
    EXPECT_EQ(hash_at(setup, period), hash_at(setup, 0));
    EXPECT_TRUE(near(particles_at(setup, 0).at(9).velocity, {0, 1, 0}, 0.3));
}

}  // namespace
}  // namespace plume
