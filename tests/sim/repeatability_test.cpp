/// The particles depend on the setup and the time alone.

#include <atomic>
#include <cstdlib>

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "geometry/triangle_mesh.h"
#include "sim/loop.h"
#include "sim/support.h"

namespace {

std::atomic<size_t> allocations = 0;

void* allocate(size_t bytes, size_t alignment) {
    ++allocations;
    void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace

// These replace the allocator for the whole test program. Those for arrays are left as a pair.
void* operator new(size_t bytes) {
    return allocate(bytes, alignof(std::max_align_t));
}
void* operator new(size_t bytes, std::align_val_t alignment) {
    return allocate(bytes, static_cast<size_t>(alignment));
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}

namespace plume {
namespace {

/// Every response, simulated air, and the forces that fill all space.
SimulationSetup busy_scene() {
    Force gravity{Gravity{{0, -3, 0}}};
    gravity.strength.curve =
        Curve{CurveInput::life, {{0, Vec3(-1)}, {0.4, Vec3(0.5)}, {1, Vec3(1)}}, Interpolation::smooth};
    const Air air{.size = Vec3(3), .cell = 0.2, .sources = {{.position = Vec3(0, -0.5, 0), .radius = 0.4, .heat = 8}}};
    SimulationSetup setup{
        .seed = 7,
        .warmup = 0.25,
        .forces = {gravity,
                   {Wind{{0.2, 0, 0}, {{0, 0, 1}, 0.7}}},
                   {Turbulence{.keys = {{-1, 0.3}, {0, 1, {0.2, 0, 0}}, {2, 2}}}},
                   {Diffusion{0.01}},
                   {Pull{.stiffness = 2}},
                   {air}},
        .colliders = {{Tube{.path = {{0, -1, 0}, {0, 0.5, 0}, {0.5, 1.2, 0}}, .radius = 0.7, .sides = 9}},
                      {Plane{.center = {0, -1, 0}}}}};
    Emitter smoke{.name = "smoke", .shape = DiscShape{0.3}, .rate = 1, .life = {0.3, 1.2}, .drag = {2, 40}};
    smoke.rate.curve =
        Curve{CurveInput::time, {{0, Vec3(900)}, {0.5, Vec3(3000)}, {1, Vec3(2000)}}, Interpolation::smooth};
    const VelocityCone omnidirectional{.spread = 180, .speed = {1, 6}};
    Emitter sparks{
        .name = "sparks", .shape = SphereShape{0.2}, .rate = 701, .life = {0.5, 2}, .velocity = omnidirectional};
    sparks.bursts = {{0.11, 600}};
    sparks.drag = 0.5;
    sparks.response = Bounce{0.6, 0.2};
    Emitter paint{.name = "paint", .shape = BoxShape{Vec3(0.3)}, .rate = 300, .life = 1, .velocity = omnidirectional};
    paint.response = Stick{};
    Emitter rain{
        .name = "rain", .shape = RingShape{0.3}, .rate = 300, .flicker = Flicker{}, .velocity = omnidirectional};
    rain.response = Kill{};
    setup.emitters = {smoke, sparks, paint, rain};
    return setup;
}

/// Without the air a block takes many steps at once, so the frame times affect how time is cut into ranges.
SimulationSetup busy_scene_without_air() {
    SimulationSetup setup = busy_scene();
    setup.forces.pop_back();
    return setup;
}

/// What `busy_scene` lacks: a vortex, an attractor, sphere, mesh and moving colliders, a population, and children of
/// each trigger.
SimulationSetup stirred_sphere() {
    const TriangleMesh pyramid{{{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 0.5, 0}},
                               {{0, 4, 1}, {1, 4, 2}, {2, 4, 3}, {3, 4, 0}}};
    RigidMotion stirring{.offset = Vec3(1.0), .rotation = Vec3(1.0), .pivot = {0, 0.75, 0}};
    stirring.offset.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {0.5, {0, 0.25, 0}}, {1, Vec3(0.0)}}};
    stirring.rotation.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {1, {0, 360, 0}}}};

    const Vec3 nozzle(0, 1.25, 0);
    const VelocityCone omnidirectional{.spread = 180, .speed = {1, 4}};
    const VelocityCone upward{.spread = 40};
    Emitter grit{.name = "grit", .position = nozzle, .shape = SphereShape{0.125}, .rate = 400, .life = {0.5, 1}};
    grit.drag = 0.5;
    grit.response = Bounce{0.5, 0.25};
    Emitter paint{.name = "paint", .position = nozzle, .rate = 200, .life = 1, .response = Stick{}};
    Emitter mist{.name = "mist", .position = nozzle, .population = 200, .fill_time = 0.5, .life = {0.25, 0.75}};
    mist.drag = 2;
    grit.velocity = paint.velocity = mist.velocity = omnidirectional;
    const ParentLink on_impact{
        .name = "grit", .on = SpawnTrigger::collision, .count = {0, 2}, .orient = ChildOrientation::normal};
    const ParentLink along_path{.name = "chips", .on = SpawnTrigger::path, .count = 2};
    const ParentLink on_death{.name = "mist", .orient = ChildOrientation::heading};
    return {.seed = 3,
            .forces = {{Gravity{{0, -4, 0}}},
                       {Vortex{.swirl = 2, .radius = 0.5, .lift = 0.5}},
                       {Attractor{.center = {0, 1, 0}, .radius = 0.25, .acceleration = 3}}},
            .colliders = {{Sphere{{0, 0.5, 0}, 1.5}},
                          {Mesh{{"", std::make_shared<TriangleMesh>(pyramid)}}},
                          {.geometry = Box{{0, 0.75, 0}, {1, 0.125, 0.5}}, .motion = stirring}},
            .emitters = {grit,
                         paint,
                         mist,
                         {.name = "chips", .parent = on_impact, .life = 0.25, .velocity = upward, .inherit = 0.5},
                         {.name = "dust", .parent = along_path, .life = 0.125},
                         {.name = "puffs", .parent = on_death, .life = 0.25, .velocity = upward}}};
}

uint64_t hash_after_frames(const SimulationSetup& setup, double fps, double time) {
    Simulation simulation(setup);
    for (int frame = 0; frame / fps < time; ++frame) {
        simulation.advance_to(frame / fps);
        simulation.summary();
    }
    simulation.advance_to(time);
    return simulation.summary().state_hash;
}

/// Any change to the arithmetic of a step changes the pinned hashes. Renew one only for a change that is meant to.
void expect_pinned_hash(const SimulationSetup& setup, uint64_t pinned) {
    const uint64_t hash = hash_at(setup, 1.005);
    EXPECT_EQ(hash, pinned) << "it is now 0x" << std::hex << hash;
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_EQ(hash_at(setup, 1.005), hash) << name;
    }
    cap_instruction_set("");
    for (const auto& [threads, fps] : {std::pair{1, 24.0}, {2, 30 / 1.001}, {7, 144.0}}) {
        const ThreadLimit limit(threads);
        EXPECT_EQ(hash_after_frames(setup, fps, 1.005), hash) << threads;
    }
}

TEST(Repeatability, OneHashHoldsForEveryInstructionSetThreadCountAndFrameRate) {
    expect_pinned_hash(busy_scene(), 0x145247919ab6f786);
}

TEST(Repeatability, OneHashHoldsForChildrenAmongCurvedAndMovingColliders) {
    expect_pinned_hash(stirred_sphere(), 0x21830c8c2dbad78f);
}

TEST(Repeatability, OneHashHoldsForBurningGas) {
    const Air air{
        .size = Vec3(3),
        .cell = 0.15,
        .sources = {{.position = Vec3(0, -1, 0), .shape = DiscShape{0.4}, .fuel = 1, .color = Color{{1, 0, 0}}},
                    {.radius = 0.2, .particles = "mist", .fuel = 0.5}},
        .volume = VolumeSettings{.subdivide = 3}};
    SimulationSetup setup = stirred_sphere();
    setup.steps_per_second = 20;
    setup.forces.push_back({air, "fire"});
    setup.forces.push_back({Turbulence{.eddy_size = 0.6}});
    setup.emitters = {setup.emitters[2], {.name = "embers", .rate = 100, .in_flame = "fire"}};
    setup.emitters[0].population = 5;
    expect_pinned_hash(setup, 0x94cfa8c6e6c86353);
}

TEST(Repeatability, OneHashHoldsForALoop) {
    Diagnostics diagnostics;
    std::vector<std::string> changes;
    const LoopPlan loop = plan_loop(stirred_sphere(), 1, diagnostics, changes);
    expect_pinned_hash(apply_loop(stirred_sphere(), loop), 0xb76aa543dfdf57f0);
}

TEST(Repeatability, CachedChunksEqualFreshOnesAndExpireWithTheTime) {
    Simulation simulation(stirred_sphere());
    for (const double time : {0.505, 0.51, 0.6, 0.705}) {
        simulation.advance_to(time);
        EXPECT_EQ(simulation.summary().state_hash, hash_at(stirred_sphere(), time)) << time;
        simulation.visit_and_cache([](const Simulation::Chunk& /*chunk*/) {});
        EXPECT_EQ(simulation.summary().state_hash, hash_at(stirred_sphere(), time)) << time;
    }
}

TEST(Repeatability, IntermediateFrameTimesDoNotChangeTheResult) {
    for (const double time : {2.0, 2.009}) {
        const uint64_t direct = hash_at(busy_scene_without_air(), time);
        for (const double fps : {0.7, 25.0, 60.0, 144.0}) {
            EXPECT_EQ(hash_after_frames(busy_scene_without_air(), fps, time), direct) << fps;
        }
    }
}

TEST(Repeatability, AgesAreSkippedOnlyWhereNothingNeedsThem) {
    // With no collider and no force that reads the particles, a block whose particles all live on skips its ages.
    plume::SimulationSetup setup{.forces = {{Gravity{}}},
                                 .emitters = {{.name = "p", .rate = 3000, .life = {1, 2}, .drag = 1}}};
    const uint64_t skipping = hash_at(setup, 2.509);
    EXPECT_EQ(hash_after_frames(setup, 144, 2.509), skipping);
    setup.emitters[0].drag.curve = Curve{CurveInput::life, {{0, Vec3(1)}}};
    EXPECT_EQ(hash_at(setup, 2.509), skipping);
}

TEST(Repeatability, TheSeedChangesEveryParticle) {
    auto setup = busy_scene_without_air();
    const std::vector<Particle> first = particles_at(setup, -0.2);
    ++setup.seed;
    const std::vector<Particle> second = particles_at(setup, -0.2);
    ASSERT_GT(first.size(), 100U);
    for (size_t row = 0; row < 100; ++row) EXPECT_NE(first[row].position, second.at(row).position);
}

TEST(Repeatability, AddingAnEmitterOrAForceChangesNoOtherEmitter) {
    auto setup = busy_scene();
    const std::vector<Particle> before = particles_at(setup, 0.5);
    setup.emitters.insert(setup.emitters.begin(), setup.emitters[1]);
    setup.emitters[0].name = "new";
    setup.forces.insert(setup.forces.begin(), {.kind = Gravity{}, .affects = {std::vector<std::string>{"new"}}});
    std::vector<Particle> after = particles_at(setup, 0.5);
    EXPECT_GT(std::erase_if(after, [](const Particle& particle) { return particle.emitter == 0; }), 1000U);
    EXPECT_TRUE(std::ranges::equal(before, after, [](const Particle& a, const Particle& b) {
        return a.id == b.id && a.position == b.position && a.velocity == b.velocity && a.life == b.life;
    }));
}

TEST(Simulation, CountsEachStepOfEachLiveParticle) {
    plume::SimulationSetup setup{.emitters = {burst_of(1000)}};
    setup.emitters[0].life = 0.5;
    Simulation simulation(setup);
    simulation.advance_to(2);
    EXPECT_EQ(simulation.particle_steps(), 30'000U);
}

TEST(Simulation, ASteadyStepAllocatesNothing) {
    const ThreadLimit one(1);  // each thread grows its own scratch, whenever it first gets a large task
    const size_t at_start = allocations;
    Simulation simulation(busy_scene());
    simulation.advance_to(4);
    const size_t when_steady = allocations;
    for (int frame = 0; frame < 50; ++frame) simulation.advance_to(4 + frame / 50.0);
    EXPECT_EQ(allocations, when_steady);
    EXPECT_GT(when_steady, at_start);
}

}  // namespace
}  // namespace plume
