#include <map>
#include <numbers>
#include "../support.h"

namespace plume {
namespace {

TEST(Goal, IsACriticallyDampedSpring) {
    const SimulationSetup setup{.forces = {{Goal{.position = Vec3(1, 0, 0), .stiffness = 25}}},
                                .emitters = {burst_of(1)}};
    for (const double time : {0.1, 0.4, 1.0})
        EXPECT_NEAR(particles_at(setup, time).at(0).position.x, 1 - (1 + 5 * time) * std::exp(-5 * time), 1e-3);
}

TEST(Goal, SettlesAtAnyStiffnessAndKeepsUpWithItsShape) {
    Goal goal{.shape = RingShape{.radius = 2}, .stiffness = 1e6};
    static_cast<Value&>(goal.position) = curve_over(CurveInput::time, {{0, Vec3(0.0)}, {10, {0, 30, 0}}});
    for (const Particle& particle : particles_at({.forces = {{goal}}, .emitters = {burst_of(100)}}, 1)) {
        EXPECT_NEAR(std::hypot(particle.position.x, particle.position.z), 2, 1e-3);
        EXPECT_NEAR(particle.position.y, 3, 1e-3);
    }
}

TEST(Path, LeadsRoundACircleAtItsSpeed) {
    Path path{.closed = true, .speed = 3};
    for (int point = 0; point < 12; ++point)
        path.points.emplace_back(2 * std::cos(point * std::numbers::pi / 6), 0,
                                 2 * std::sin(point * std::numbers::pi / 6));
    Emitter emitter = burst_of(50);
    emitter.shape = SphereShape{3};
    for (const Particle& particle : particles_at({.forces = {{path}}, .emitters = {emitter}}, 3)) {
        EXPECT_NEAR(glm::length(particle.position), 2, 0.03);
        EXPECT_NEAR(glm::cross(particle.velocity, particle.position).y, 3 * 2, 0.15);
    }
}

TEST(Path, LetsGoAtItsEnd) {
    const SimulationSetup setup{.forces = {{Path{.points = {Vec3(0.0), {2, 0, 0}}, .speed = 2}}},
                                .emitters = {burst_of(1)}};
    EXPECT_TRUE(near(particles_at(setup, 5).at(0).position, {10, 0, 0}, 0.15));
}

TEST(Region, Moves) {
    Force push{Gravity{{0, 1, 0}}};
    push.region = Region{.size = Vec3(2, 99, 2)};
    static_cast<Value&>(push.region->center) = curve_over(CurveInput::time, {{0, {-5, 0, 0}}, {2.5, {5, 0, 0}}});
    EXPECT_NEAR(particles_at({.forces = {push}, .emitters = {burst_of(1)}}, 3).at(0).velocity.y, 0.5, 1e-3);
}

/// A row of particles from -1 to 1 along X, which a straight front crosses from 1 to 3 s.
Emitter wiped_row(WipeMode mode) {
    Emitter emitter = burst_of(500);
    emitter.shape = BoxShape{{2, 0, 0}};
    emitter.wipe = Wipe{.mode = mode, .start = 1, .duration = 2, .ragged = 0};
    return emitter;
}

TEST(Wipe, HoldsEachParticleUntilTheFrontComes) {
    Emitter emitter = wiped_row(WipeMode::release);
    emitter.velocity = VectorValue({0, 0, 1});
    emitter.life = 1;
    const auto rows =
        particles_at({.steps_per_second = 1000, .forces = {{Gravity{{0, 2, 0}}}}, .emitters = {emitter}}, 2.5);
    EXPECT_NEAR(static_cast<double>(rows.size()), 375, 30);
    for (const Particle& particle : rows) {
        const double flight = std::max(0.5 - particle.position.x, 0.0);
        EXPECT_LE(flight, 1);
        EXPECT_TRUE(near(particle.position, {particle.position.x, flight * flight, flight}, 3e-3));
    }
}

TEST(Wipe, AChildInheritsTheColourOfTheAgeSinceRelease) {
    Emitter parent = wiped_row(WipeMode::release);
    parent.life = 0.5;
    const Emitter child{.name = "child", .parent = ParentLink{.name = parent.name, .color = true}, .life = 1000};
    SimulationSetup setup{.emitters = {parent, child}};
    static_cast<Value&>(setup.look_inputs[parent.name].color) =
        curve_over(CurveInput::age, {{0, Vec3(0.0)}, {10, Vec3(10.0)}});
    Simulation simulation(setup);
    simulation.advance_to(4);
    size_t children = 0;
    simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
        ASSERT_EQ(chunk.emitter, 1);
        for (size_t row = 0; row < chunk.batch.count(); ++row, ++children)
            EXPECT_NEAR(chunk.batch.block.inherited[Inherited::red][row], 0.5, 1e-3);
    });
    EXPECT_EQ(children, 500);
}

TEST(Wipe, CrossesAGoalThatHoldsTheParticles) {
    Emitter emitter = wiped_row(WipeMode::release);
    emitter.shape = PointShape{};
    emitter.velocity = VectorValue({0, 0, 1});
    const SimulationSetup setup{
        .steps_per_second = 1000,
        .forces = {{Goal{.shape = BoxShape{{2, 0, 0}}, .position = Vec3(0, 3, 0), .stiffness = 900}}},
        .emitters = {emitter}};
    for (const Particle& particle : particles_at(setup, 2))
        EXPECT_TRUE(near(particle.position, {particle.position.x, 3, std::max(-particle.position.x, 0.0)}, 3e-3));
}

TEST(Wipe, LetsParticlesBeBornOnlyJustBehindTheFront) {
    Emitter emitter = wiped_row(WipeMode::birth);
    emitter.bursts = {{2, 5000}};
    emitter.wipe->lasts = 0.25;
    Bounds bounds;
    for (const Particle& particle : particles_at({.emitters = {emitter}}, 2)) bounds.grow(particle.position);
    EXPECT_TRUE(near({bounds.min.x, bounds.max.x, 0}, {-0.25, 0, 0}, 0.005));
}

/// The push on each particle of a box, as its velocity after one short step.
std::vector<Particle> pushed_by(const Value& strength) {
    Force push{Gravity{{0, 1000, 0}}};
    static_cast<Value&>(push.strength) = strength;
    Emitter emitter = burst_of(3000);
    emitter.shape = BoxShape{{20, 0, 20}};
    return particles_at({.steps_per_second = 1000, .forces = {push}, .emitters = {emitter}}, 0.001);
}

TEST(Values, CurvesRunOverPlaces) {
    const std::vector<CurveKey> identity{{-99, Vec3(-99)}, {99, Vec3(99)}};
    for (const Particle& particle : pushed_by(curve_over(CurveInput::x, identity)))
        EXPECT_NEAR(particle.velocity.y, particle.position.x, 1e-3);
    for (const Particle& particle : pushed_by(curve_over(CurveInput::z, identity)))
        EXPECT_NEAR(particle.velocity.y, particle.position.z, 1e-3);
    Value distance = curve_over(CurveInput::distance, identity);
    distance.curve->center = {1, 0, 2};
    for (const Particle& particle : pushed_by(distance))
        EXPECT_NEAR(particle.velocity.y, std::hypot(particle.position.x - 1, particle.position.z - 2), 1e-3);
    std::array<int, 4> quarters{};
    for (const Particle& particle : pushed_by(curve_over(CurveInput::noise, identity)))
        ++quarters.at(static_cast<size_t>(4 * particle.velocity.y));
    for (const int count : quarters) EXPECT_NEAR(count, 750, 250);
}

TEST(Values, APickHasEqualChances) {
    Value value;
    value.set_picks({Vec3(1), Vec3(2), Vec3(7)});
    std::map<int64_t, int> counts;
    for (const Particle& particle : pushed_by(value)) ++counts[std::llround(particle.velocity.y)];
    EXPECT_EQ(counts.size(), 3);
    for (const int64_t choice : {1, 2, 7}) EXPECT_NEAR(counts[choice], 1000, 90);
}

}  // namespace
}  // namespace plume
