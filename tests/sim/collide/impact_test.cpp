#include <cmath>

#include "sim/collide/collider_support.h"
#include "sim/collide/emitter_colliders.h"
#include "sim/step/integrator.h"

namespace plume {
namespace {

struct TimedImpact : Impact {
    double time;
};

/// Steps a single particle in a block that is never compacted, and collects its impacts.
std::vector<TimedImpact> impacts_until(const SimulationSetup& setup, double end_time, float life = 1000) {
    struct StepBuffers {
        Block block;
        Column age, duration, drag;
        Column3 acceleration, drift, position, velocity;
        DragFactors factors;
    };
    const auto buffers = std::make_unique<StepBuffers>();
    auto& [block, age, duration, drag, acceleration, drift, position, velocity, factors] = *buffers;
    const Emitter& emitter = setup.emitters[0];
    block.count = 1;
    block.position.set(0, emitter.position.min);
    block.velocity.set(0, std::get<VectorValue>(emitter.velocity).min);
    block.life.rows[0] = life;
    block.mobility.rows[0] = 1;
    acceleration.fill({0, setup.forces.empty() ? 0 : -earth_gravity, 0});

    CollisionWorldCache cache(setup.colliders, setup.steps_per_second);
    const EmitterColliders colliders(setup, emitter, cache);
    std::vector<TimedImpact> all;
    for (int step = 0; step < end_time * 60; ++step) {
        age.rows[0] = static_cast<float>(step / 60.0);
        duration.rows[0] = block.mobility[0] / 60;
        Impacts impacts;
        const ParticleBatch batch{block, age, step / 60.0, RandomKey(0)};
        const StepMotion motion{batch,    duration, acceleration,      drag,   drift,
                                position, velocity, (step + 1) / 60.0, impacts};
        integrate(motion, factors);
        colliders.resolve(motion, factors, block);
        block.position = position;
        block.velocity = velocity;
        for (const Impact& impact : impacts) all.push_back({impact, motion.end_time - duration[0] + impact.seconds});
    }
    return all;
}

TEST(Impacts, EachBounceIsReportedOnceAtItsInstant) {
    for (const SurfaceShape<>& floor : {SurfaceShape<>{Plane{}}, SurfaceShape<>{Sphere{{0, -10, 0}, 10}}}) {
        const auto impacts = impacts_until(single_particle_setup({{floor}}, {0, 1, 0}, Vec3(0.0), Bounce{0.5}), 5);
        // The seventh lands at 0.069 m/s, slower than a fall of half a step.
        ASSERT_EQ(impacts.size(), 6);
        double speed = std::sqrt(2 * earth_gravity);
        double time = speed / earth_gravity;
        for (const TimedImpact& impact : impacts) {
            EXPECT_NEAR(impact.time, time, 1e-3);
            EXPECT_TRUE(near(impact.velocity, {0, -speed, 0}, 1e-2));
            EXPECT_TRUE(near(impact.position, Vec3(0.0), 1e-4));
            EXPECT_TRUE(near(impact.normal, {0, 1, 0}, 1e-6));
            speed /= 2;
            time += 2 * speed / earth_gravity;
        }
    }
}

TEST(Impacts, ALandingIsReportedAndTheSlideAfterItIsNot) {
    const VectorValue bobbing =
        keyframes({{0, {0, 0, 0}}, {0.5, {0, 0, 0}}, {1.5, {1, 0.5, 0}}, {2.5, {0, 0, 0}}, {3, {0, 0, 0}}},
                  Interpolation::smooth);
    const std::vector<Collider> floors{{Plane{.normal = {0.3, 1, 0.1}}},
                                       {Sphere{{0.05, -5, 0}, 5}},
                                       {Sphere{{0.5, 0.9, 0}, 1}},
                                       {Tube{.path = {{0.5, 0.9, -50}, {0.5, 0.9, 50}}, .radius = 1, .sides = 48}},
                                       {.geometry = Plane{}, .motion = {.offset = bobbing}},
                                       {.geometry = Sphere{{0.5, 0.9, 0}, 1}, .motion = {.offset = bobbing}},
                                       {.geometry = Plane{}, .motion = {.rotation = constant_rate({0, 0, 10})}}};
    for (size_t i = 0; i < floors.size(); ++i) {
        for (const Response& response : {Response{Bounce{0}}, {Bounce{0, 0.1}}, {Spring{0, 0}}}) {
            EXPECT_EQ(impacts_until(single_particle_setup({floors[i]}, {0, 0.1, 0}, Vec3(0.0), response), 3).size(), 1)
                << i;
        }
    }
}

TEST(Impacts, AKinematicBodyReportsThemInWorldSpace) {
    const Collider paddle{.geometry = Plane{}, .motion = {Vec3(0, 0, 7), constant_rate({0, 0, 89})}};
    const auto impacts =
        impacts_until(without_gravity(single_particle_setup({paddle}, {0, 2, 1}, Vec3(0.0), Stick{})), 3);
    ASSERT_EQ(impacts.size(), 1);
    EXPECT_EQ(impacts[0].outcome, Impact::Outcome::stuck);
    EXPECT_NEAR(impacts[0].time, 90.0 / 89, 1e-4);
    EXPECT_TRUE(near(impacts[0].position, {0, 2, 1}, 2e-4));
    EXPECT_TRUE(near(impacts[0].normal, {-1, 0, 0}, 2e-4));
}

TEST(Impacts, DeadParticlesReportNone) {
    const auto setup = single_particle_setup({{Plane{}}}, {0, 1, 0}, Vec3(0.0), Kill{});
    const auto impacts = impacts_until(setup, 2);
    ASSERT_EQ(impacts.size(), 1);
    EXPECT_EQ(impacts[0].outcome, Impact::Outcome::killed);
    // It lands at 0.4515 s, in the step that starts at 0.45 s.
    EXPECT_EQ(impacts_until(setup, 2, 0.451F).size(), 0);
    EXPECT_EQ(impacts_until(setup, 2, 0.452F).size(), 1);
}

TEST(Impacts, ACrushIsReportedOnceAndLast) {
    const Collider piston{.geometry = Plane{.center = {0, 1.005, 0}}, .motion = {.offset = constant_rate({0, -1, 0})}};
    for (const Response& response : {Response{Bounce{0}}, {Spring{}}, {Stick{}}}) {
        const auto impacts =
            impacts_until(single_particle_setup({{Plane{}}, piston}, {0, 0.1, 0}, Vec3(0.0), response), 2);
        ASSERT_EQ(std::ranges::count(impacts, Impact::Outcome::crushed, &Impact::outcome), 1);
        EXPECT_EQ(impacts.back().outcome, Impact::Outcome::crushed);
        EXPECT_NEAR(impacts.back().time, 1.005, 1.0 / 60);
        EXPECT_TRUE(near(impacts.back().position, Vec3(0.0), 1e-3));
    }
}

}  // namespace
}  // namespace plume
