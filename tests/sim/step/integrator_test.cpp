/// The limits of single precision: slow motion far from the origin, and runaway particles.

#include "sim/support.h"

namespace plume {
namespace {

SimulationSetup drifting_at(double x, double steps) {
    Emitter emitter = burst_of(1);
    emitter.position = Vec3(x, 1, 0);
    emitter.velocity = Vec3(0.01, 0, 0);
    return {.steps_per_second = steps, .emitters = {emitter}};
}

/// After 10 s the particle must have gone `distance`, to within the spacing of floats there.
void expect_drift(const SimulationSetup& setup, double distance) {
    const double start = setup.emitters[0].position.min.x;
    EXPECT_NEAR(particles_at(setup, 10).at(0).position.x - start, distance, 0x1p-23 * std::abs(start) + 1e-3 * distance)
        << "at " << start << " with " << setup.steps_per_second << " steps a second";
}

TEST(FarFromTheOrigin, SlowFlightIsKept) {
    for (const double x : {100.0, -1000.0, 1e5}) {
        for (const double steps : {60.0, 960.0}) {
            SimulationSetup setup = drifting_at(x, steps);
            expect_drift(setup, 0.1);
            setup.forces = {{Wind{{0.05, 0, 0}}}};
            setup.emitters[0].drag = 10;
            expect_drift(setup, 0.5 - 0.04 / 10);
        }
    }
}

TEST(FarFromTheOrigin, SlowSlidingAndRidingAreKept) {
    RigidMotion conveyor{.offset = Vec3(1.0)};
    conveyor.offset.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {10, {0.2, 0, 0}}}};
    SimulationSetup setup = drifting_at(5000, 240);
    setup.forces = {{Gravity{}}};
    for (const RigidMotion& motion : {RigidMotion{}, conveyor}) {
        setup.colliders = {{.geometry = Plane{}, .motion = motion}};
        for (const Response& response : {Response(Bounce{0}), Response(Spring{})}) {
            setup.emitters[0].response = response;
            expect_drift(setup, 0.1);
        }
    }
    setup.emitters[0].response = Stick{};
    expect_drift(setup, 0.2 - 0.01 * std::sqrt(2 / 9.81));
}

TEST(FarFromTheOrigin, FrictionStillHoldsOnASlope) {
    SimulationSetup setup = drifting_at(5000, 240);
    setup.forces = {{Gravity{}}};
    setup.colliders = {{.geometry = Plane{.center = {5000, 0, 0}, .normal = {0.3, 1, 0}}, .response = Bounce{0, 1}}};
    EXPECT_TRUE(near(particles_at(setup, 10).at(0).position, particles_at(setup, 2).at(0).position, 1e-6));
}

TEST(FarFromTheOrigin, AParticleThatSlowsDownOutThereIsKeptToo) {
    SimulationSetup setup = drifting_at(0, 960);
    setup.forces = {{Wind{{0.01, 0, 0}}}};
    setup.emitters[0].velocity = Vec3(2e4, 0, 0);
    setup.emitters[0].drag = 10;
    EXPECT_NEAR(particles_at(setup, 13).at(0).position.x - particles_at(setup, 3).at(0).position.x, 0.1, 1e-3);
}

TEST(FarFromTheOrigin, NoParticleDependsOnItsNeighboursInTheBlock) {
    // Blocks come to hold tracked and untracked particles in mixtures that depend on the frame times.
    const Emitter emitter{.name = "p",
                          .shape = BoxShape{{140, 0, 0}},
                          .rate = 2000,
                          .life = {0.1, 2},
                          .velocity = VelocityCone{.spread = 180, .speed = {0, 3}},
                          .drag = 3};
    const SimulationSetup setup{.emitters = {emitter}};
    Simulation simulation(setup);
    for (int frame = 0; frame <= 75; ++frame) simulation.advance_to(frame / 25.0);
    EXPECT_EQ(simulation.summary().state_hash, hash_at(setup, 3));
}

TEST(Runaway, IsWithinTheBoundAtAnyTimeWithItsTrailAndItsChildren) {
    for (const Force& force : {Force{.kind = Gravity{{0, 1e6, 0}}, .strength = 1e4},
                               Force{.kind = Pull{.stiffness = 1e6}, .strength = -1e4}}) {
        SimulationSetup setup = drifting_at(1, 60);
        setup.forces.assign(8, force);
        setup.look_inputs["p"].history = TrailHistory{4, 0.2};
        setup.emitters.push_back(
            {.name = "c", .parent = ParentLink{.name = "p", .on = SpawnTrigger::path, .rate = 50}, .inherit = 100});
        Simulation simulation(setup);
        double farthest = 0;
        for (int frame = 1; frame <= 75; ++frame) {
            simulation.advance_to(frame / 25.0);
            for (const Particle& particle : particles_of(simulation)) {
                ASSERT_TRUE(near(particle.position, Vec3(0.0), 1e9));
                ASSERT_TRUE(near(particle.velocity, Vec3(0.0), 1e9));
                farthest = std::max(farthest, max_component(particle.position));
            }
            simulation.visit_in_order([](const Simulation::Chunk& chunk) {
                for (const Column& column : chunk.batch.block.history) EXPECT_LE(std::abs(column[0]), 1e9);
            });
        }
        EXPECT_EQ(farthest, 1e9);
    }
}

}  // namespace
}  // namespace plume
