/// Restoring a checkpoint into a changed setup, subsampling, and probing the air.

#include "sim/checkpoint.h"

#include "sim/support.h"

namespace plume {
namespace {

SimulationSetup steady_stream(double rate) {
    return {.emitters = {{.name = "p", .rate = rate, .life = 10, .velocity = VectorValue(Vec3(1, 0, 0))}}};
}

/// Runs `before` for one second, then restores its checkpoint into `after` and runs that until `time`.
std::vector<Particle> run_with_swapped_setup(const SimulationSetup& before, const SimulationSetup& after, double time) {
    Simulation first(before);
    first.advance_to(1);
    Simulation second(after);
    second.restore(first.checkpoint());
    second.advance_to(time);
    return particles_of(second);
}

TEST(Checkpoint, AChangedForceActsOnTheRunningParticles) {
    const plume::SimulationSetup before{.emitters = {burst_of(3)}};
    plume::SimulationSetup after = before;
    after.forces.push_back({Gravity{{0, -2, 0}}});
    const std::vector<Particle> particles = run_with_swapped_setup(before, after, 2);
    ASSERT_EQ(particles.size(), 3U);
    EXPECT_TRUE(near(particles[0].position, {0, -1, 0}, 1e-4));
    EXPECT_NEAR(particles[0].age, 2, 1e-5);
}

TEST(Checkpoint, AChangedRateNeitherBurstsNorStalls) {
    EXPECT_EQ(run_with_swapped_setup(steady_stream(100), steady_stream(1000), 1.5).size(), 600U);
    EXPECT_EQ(run_with_swapped_setup(steady_stream(1000), steady_stream(100), 1.5).size(), 1050U);
}

TEST(Checkpoint, EmittersAreMatchedByName) {
    plume::SimulationSetup after = steady_stream(100);
    after.emitters.insert(after.emitters.begin(), {.name = "new", .rate = 10});
    const std::vector<Particle> particles = run_with_swapped_setup(steady_stream(100), after, 2);
    EXPECT_EQ(std::ranges::count(particles, 0U, &Particle::emitter), 10);
    EXPECT_EQ(std::ranges::count(particles, 1U, &Particle::emitter), 200);
}

TEST(Checkpoint, APopulationTakesItsNewSize) {
    const auto population_of = [](int64_t size) {
        return plume::SimulationSetup{.emitters = {{.name = "p", .population = size, .life = NumberValue(0.2, 0.7)}}};
    };
    for (const int64_t size : {0, 700, 5000}) {
        EXPECT_EQ(run_with_swapped_setup(population_of(2000), population_of(size), 3).size(),
                  static_cast<size_t>(size));
    }
    EXPECT_EQ(run_with_swapped_setup(steady_stream(100), population_of(50), 3).size(), 50U);
    EXPECT_EQ(run_with_swapped_setup(population_of(50), steady_stream(100), 3).size(), 200U);
}

TEST(Checkpoint, TrailsAndTravelCanBeAddedAndRemoved) {
    plume::SimulationSetup with_trails = steady_stream(1000);
    with_trails.look_inputs[with_trails.emitters[0].name].history = TrailHistory{4, 0.5};
    with_trails.emitters[0].travel = 5;
    for (const auto& [before, after] :
         {std::pair(steady_stream(1000), with_trails), {with_trails, steady_stream(1000)}}) {
        const std::vector<Particle> particles = run_with_swapped_setup(before, after, 2);
        ASSERT_EQ(particles.size(), 2000U);
        EXPECT_NEAR(particles[0].position.x, 2, 1e-3);
    }
}

TEST(Checkpoint, SubsamplingDoesNotChangeTheRun) {
    Simulation simulation(steady_stream(1000));
    simulation.set_decimation(0, 4);
    simulation.advance_to(1.004);
    EXPECT_EQ(particles_of(simulation).size(), 251U);
    simulation.set_decimation(0, 1);
    simulation.advance_to(2);
    EXPECT_EQ(simulation.summary().state_hash, hash_at(steady_stream(1000), 2));
}

TEST(Probe, FindsTheAirThatAnEmitterFeels) {
    plume::SimulationSetup setup{.emitters = {{.name = "near"}, {.name = "far"}}};
    setup.forces.push_back({Wind{.velocity = {1, 0, 0}, .gust = {.velocity = {0, 0, 2}, .period = 4}}});
    setup.forces.push_back({.kind = Vortex{.swirl = 2, .radius = 1}, .affects = {std::vector<std::string>{"near"}}});
    Simulation simulation(setup);
    simulation.advance_to(1);
    const std::array positions{Vec3(0, 5, 0), Vec3(0, 0, 1)};
    EXPECT_TRUE(near(simulation.air_velocity_at(0, positions)[0], {1, 0, 2}, 1e-5));
    EXPECT_TRUE(near(simulation.air_velocity_at(0, positions)[1], {2, 0, 2}, 1e-5));
    EXPECT_TRUE(near(simulation.air_velocity_at(1, positions)[1], {1, 0, 2}, 1e-5));
}

}  // namespace
}  // namespace plume
