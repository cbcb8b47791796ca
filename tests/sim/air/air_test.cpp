/// Tests the air as a scene uses it, mostly through particles.

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "sim/air/air_simulation.h"
#include "sim/air/support.h"
#include "sim/checkpoint.h"

namespace plume {
namespace {

Emitter tracers(const Vec3& position, double radius, int64_t count) {
    Emitter emitter = burst_of(count);
    emitter.position = position;
    emitter.shape = SphereShape{.radius = radius};
    emitter.drag = 1000;
    return emitter;
}

TEST(Air, ASourceHoldsTheAirAtItsVelocityEvenInAWind) {
    SimulationSetup setup{.warmup = 1, .forces = {{upward_jet()}, {Wind{.velocity = {0.5, 0, 0}}}}};
    setup.emitters = {tracers({0, -1, 0}, 0.1, 20)};
    for (const Particle& particle : particles_at(setup, 2.0 / 60)) EXPECT_TRUE(near(particle.velocity, {0, 2, 0}, 0.1));
}

TEST(Air, TheWindIsCountedOnce) {
    const Wind wind{.velocity = {1, 0, 0.3}, .gust = {.velocity = {2, 0, 0}, .period = 1}};
    SimulationSetup setup{.forces = {{wind}}, .emitters = {tracers({-1, 0, 0}, 0.5, 50)}};
    const uint64_t without_air = hash_at(setup, 1);
    setup.forces.push_back({Air{.cell = 0.25}});
    EXPECT_EQ(hash_at(setup, 1), without_air);
}

TEST(Air, FadesToNothingAtTheSidesOfItsBox) {
    SimulationSetup setup{.warmup = 4, .forces = {{upward_jet()}}};
    std::get<Air>(setup.forces[0].kind).cell = 0.2;
    for (const double height : {1.0, 1.9, 2.01}) {
        setup.emitters.push_back(tracers({0, height, 0}, 1e-3, 1));
        setup.emitters.back().name = std::to_string(height);
    }
    const auto faded = particles_at(setup, 1.0 / 60);
    std::get<Air>(setup.forces[0].kind).fade = 0;
    const auto unfaded = particles_at(setup, 1.0 / 60);
    EXPECT_GT(glm::length(unfaded[1].velocity), 0.1);
    EXPECT_EQ(faded[0].velocity, unfaded[0].velocity);
    EXPECT_LT(glm::length(faded[1].velocity), 0.1 * glm::length(unfaded[1].velocity));
    EXPECT_EQ(glm::length(faded[2].velocity), 0);
}

TEST(Air, AColliderForOtherEmittersIsNoWall) {
    SimulationSetup setup{.forces = {{.kind = upward_jet(), .affects = {{{"p"}}}}},
                          .emitters = {tracers({0, -1, 0}, 0.2, 50)}};
    const uint64_t without_plane = hash_at(setup, 0.2);
    setup.colliders = {{.geometry = Plane{}, .affects = {{{"sparks"}}}}};
    EXPECT_EQ(hash_at(setup, 0.2), without_plane);
}

TEST(Air, GivesTheSameBitsOnAnyThreadsAndInstructionSet) {
    Air air = upward_jet();
    air.size = {3.1, 4, 2.7};
    air.sources.push_back({.position = Vec3(0.3, -0.8, 0), .heat = 30, .expansion = 5});
    const SimulationSetup setup{
        .steps_per_second = 8,
        .forces = {{air}, {Wind{.velocity = {0.3, 0, 0}}}, {Turbulence{}}},
        .colliders = {upright_tube(0.5), {.geometry = Plane{.center = {0, 1, 0}, .normal = {1, 3, 1}}}},
        .emitters = {tracers({0, -0.6, 0}, 0.6, 1500)}};
    const uint64_t expected = hash_at(setup, 0.5);
    {
        const ThreadLimit one(1);
        EXPECT_EQ(hash_at(setup, 0.5), expected);
    }
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_EQ(hash_at(setup, 0.5), expected) << name;
    }
    cap_instruction_set("");
}

/// A plate that turns and swings through a cloud of tracers once a second.
SimulationSetup stirred_air() {
    Collider plate{.geometry = Plane{.normal = {1, 0, 0}, .size = Vec2(1.2)}};
    plate.motion.offset.curve = Curve{CurveInput::time, {{0, {-1, 0, 0}}, {0.5, {1, 0, 0}}, {1, {-1, 0, 0}}}};
    plate.motion.rotation.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {1, {0, 360, 0}}}};
    return {.steps_per_second = 20,
            .forces = {{Air{.cell = 0.2}}},
            .colliders = {plate},
            .emitters = {tracers(Vec3(0.0), 1.2, 600)}};
}

TEST(Air, AMovingWallGivesTheSameBitsEverywhereAndAfterACheckpoint) {
    for (const bool has_volume : {false, true}) {
        SimulationSetup setup = stirred_air();
        Air& air = std::get<Air>(setup.forces[0].kind);
        if (has_volume) {
            air.volume = VolumeSettings{.subdivide = 1};
            air.sources = {{.position = Vec3(0, -1, 0), .radius = 0.3, .fuel = 1}};
        }
        Simulation simulation(setup);
        simulation.advance_to(0);
        const Checkpoint start = simulation.checkpoint();
        simulation.advance_to(0.22);
        const Checkpoint saved = simulation.checkpoint();
        simulation.advance_to(0.4);
        const uint64_t expected = simulation.summary().state_hash;
        Simulation fresh(setup);
        for (const auto& [run, from] : {std::pair{&simulation, &saved}, {&simulation, &start}, {&fresh, &saved}}) {
            run->restore(*from);
            run->advance_to(0.4);
            EXPECT_EQ(run->summary().state_hash, expected) << has_volume;
        }
        const ThreadLimit one(1);
        for (const std::string_view name : instruction_sets()) {
            cap_instruction_set(name);
            EXPECT_EQ(hash_at(setup, 0.4), expected) << name;
        }
        cap_instruction_set("");
    }
}

TEST(Air, ItsFieldsCanBeReadFromTheSimulationAndFollowACheckpoint) {
    const Air heater{.cell = 0.25, .sources = {{.radius = 0.6, .heat = 3}}};
    Simulation simulation({.forces = {{Wind{.velocity = {0.5, 0, 0}}}, {heater}}});
    ASSERT_EQ(simulation.air_boxes().size(), 1);
    const AirSimulation& box = *simulation.air_boxes()[0];
    EXPECT_EQ(box.force_index(), 1);
    EXPECT_EQ(box.grid().resolution(), air::CellCoord(16));
    const size_t centre = box.grid().index(air::CellCoord(8));

    simulation.advance_to(0.25);
    EXPECT_EQ(box.wind(), Vec3(0.5, 0, 0));
    EXPECT_FLOAT_EQ(box.heat()[centre], 3);
    const float updraft = box.velocity()[1][centre];
    const Checkpoint saved = simulation.checkpoint();
    simulation.advance_to(0.5);
    EXPECT_GT(box.velocity()[1][centre], updraft);
    simulation.restore(saved);
    EXPECT_EQ(box.velocity()[1][centre], updraft);
}

}  // namespace
}  // namespace plume
