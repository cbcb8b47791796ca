#include "core/simd/instruction_set.h"
#include "sim/air/sources/support.h"
#include "sim/checkpoint.h"

namespace plume::air {
namespace {

constexpr double one_step = 1.0 / 60;

/// Particles that fly along +X at 30 m/s, which is half a metre in a step.
SimulationSetup with_bullets(AirSource source, int64_t count = 1, std::vector<Collider> colliders = {}) {
    source.particles = "p";
    source.noise = 0;
    SimulationSetup setup = box_with(source, std::move(colliders));
    Emitter& bullets = setup.emitters.emplace_back(burst_of(count));
    bullets.position = Vec3(-0.75, 0.011, 0.007);
    bullets.velocity = VectorValue(Vec3(30, 0, 0));
    return setup;
}

/// Feeds the fixture's gas from the particles of a simulation without air.
void inject_steps(SourceFixture& fixture, int steps, int substeps = 1) {
    SimulationSetup setup = fixture.setup;
    setup.forces.clear();
    Simulation simulation(setup);
    CollisionWorldCache worlds(setup.colliders, setup.steps_per_second);
    const Stepper stepper(setup, 0, {}, worlds);
    for (int step = 0; step < steps; ++step) {
        simulation.advance_to(step * one_step);
        Blocks blocks;
        simulation.visit_in_order(
            [&](const Simulation::Chunk& chunk) { blocks.push_back(std::make_unique<Block>(chunk.batch.block)); });
        fixture.context.for_each_particle_source(
            [&](ParticleSource& source) { source.collect(blocks, stepper, step); });
        const double seconds = one_step / substeps;
        for (int substep = 0; substep < substeps; ++substep)
            fixture.inject(step * one_step + substep * seconds, seconds);
    }
}

double trail_amount(const SimulationSetup& setup, int substeps = 1) {
    SourceFixture fixture(setup);
    inject_steps(fixture, 3, substeps);
    return fixture.amount();
}

TEST(ParticleSource, AParticleSweepsACapsuleWhateverTheSubsteps) {
    const double capsule = std::numbers::pi * 0.15 * 0.15 * (1.5 + 4 * 0.15 / 3);
    for (const int substeps : {1, 3})
        EXPECT_NEAR(trail_amount(with_bullets({.radius = 0.15, .smoke = 1}), substeps) / capsule, 1, 0.01);
}

TEST(ParticleSource, ATrailRunsFromBirthToDeath) {
    SimulationSetup setup = with_bullets({.radius = 0.1, .smoke = 1});
    setup.emitters[0].bursts[0].time = 0.3 * one_step;
    setup.emitters[0].life = 2.2 * one_step;
    EXPECT_NEAR(trail_amount(setup) / (std::numbers::pi * 0.01 * (1.1 + 0.4 / 3)), 1, 0.015);
}

TEST(ParticleSource, ATrailThinnerThanAVoxelKeepsItsAmount) {
    for (const double radius : {0.002, 0.01}) {
        const double amount = trail_amount(with_bullets({.radius = radius, .smoke = 1}));
        EXPECT_NEAR(amount / (std::numbers::pi * radius * radius * 1.5), 1.1, 0.2) << radius;
    }
}

TEST(ParticleSource, ValuesFollowEachParticlesLife) {
    AirSource source{.radius = 0.1, .fuel = 0.5, .color = Color()};
    set_value(source.smoke, curve_over(CurveInput::life, {{0, Vec3(4.0)}, {1, Vec3(1.0)}}));
    set_value(*source.color, curve_over(CurveInput::life, {{0, {1, 0, 0}}, {1, {0, 0, 1}}}));
    SimulationSetup setup = with_bullets(source);
    setup.emitters[0].life = 3 * one_step;
    SourceFixture fixture(setup);
    inject_steps(fixture, 3);
    for (int step = 0; step < 3; ++step) {
        const Vec3 middle(0.5 * step - 0.5, 0, 0);
        EXPECT_NEAR(fixture.at(middle), 4 - step, 1e-3);
        EXPECT_NEAR(fixture.at(middle, VolumeChannel::blue) / fixture.at(middle), step / 3.0, 1e-3);
        EXPECT_NEAR(fixture.at(middle, VolumeChannel::flame), 0.5, 1e-3);
    }
}

TEST(ParticleSource, TheDetailKeepsTheAmount) {
    SimulationSetup setup = with_bullets({.radius = 0.025, .smoke = 1}, 40);
    setup.emitters[0].shape = BoxShape{{0, 1.9, 1.9}};
    const double amount = trail_amount(setup);
    for (const double detail : {0.25, 2.5}) {
        setup.detail = detail;
        EXPECT_NEAR(trail_amount(setup) / amount, 1, 0.1) << detail;
    }
}

TEST(ParticleSource, NoGasPassesTheWallThatTheParticlesHit) {
    const Vec3 normal = glm::normalize(Vec3(-1, 0.2, 0.1));
    for (const std::optional<Vec2> size : {std::optional<Vec2>(), std::optional(Vec2(1.9))}) {
        SimulationSetup setup =
            with_bullets({.radius = 0.2, .smoke = 1}, 20, {{.geometry = Plane{.normal = normal, .size = size}}});
        setup.emitters[0].shape = SphereShape{0.2};
        SourceFixture fixture(setup);
        inject_steps(fixture, 3);
        EXPECT_EQ(fixture.amount_where([&](const Vec3& center) { return glm::dot(center, normal) < 0; }), 0);
        EXPECT_GT(fixture.at(0.06 * normal), 0.99);
    }
}

/// A spray that burns, heats and drags the air, over a turning mesh that smokes, with embers.
SimulationSetup burning_spray() {
    AirSource mesh{.heat = 2, .shape = MeshShape{octahedron_file(), 0.3}, .smoke = 2};
    set_value(mesh.rotation, keyed_in_time({{0, Vec3(0.0)}, {1, {0, 300, 40}}}));
    const AirSource spray{
        .radius = NumberValue(0.03, 0.15), .heat = 3, .expansion = 2, .particles = "p", .fuel = 1, .inherit = 0.5};
    const Air air{.size = Vec3(2.0), .cell = 0.125, .sources = {mesh, spray}, .volume = VolumeSettings()};
    return {.forces = {{.kind = air, .name = "air"}},
            .colliders = {{.geometry = Plane{.center = {0, -0.4, 0}}}},
            .emitters = {{.name = "p",
                          .rate = 6000,
                          .life = NumberValue(0.05, 0.3),
                          .velocity = VelocityCone{.spread = 180, .speed = 3},
                          .drag = 2},
                         {.name = "embers", .rate = 500, .drag = 5, .in_flame = "air"}}};
}

TEST(ParticleSource, TheBitsAreTheSameEverywhereAndAfterARestore) {
    const SimulationSetup setup = burning_spray();
    const uint64_t hash = hash_at(setup, 0.205);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_EQ(hash_at(setup, 0.205), hash) << name;
    }
    cap_instruction_set("");

    const ThreadLimit one(1);
    Simulation simulation(setup);
    std::vector<Checkpoint> checkpoints;
    for (const double time : {0.007, 0.011, 0.1, 0.122, 0.205}) {
        simulation.advance_to(time);
        checkpoints.push_back(simulation.checkpoint());
    }
    EXPECT_EQ(simulation.summary().state_hash, hash);
    for (const Checkpoint& checkpoint : std::span(checkpoints).subspan(2)) {
        Simulation restored(setup);
        restored.restore(checkpoint);
        restored.advance_to(0.205);
        EXPECT_EQ(restored.summary().state_hash, hash) << checkpoint.tick;
    }
}

}  // namespace
}  // namespace plume::air
