/// Births that other particles cause: children, and the respawns of a population.

#include <gmock/gmock.h>

#include <set>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "sim/support.h"

namespace plume {
namespace {

constexpr double gravity_magnitude = 10;

Emitter child_of(const ParentLink& parent, const std::string& name = "child") {
    return {.name = name, .parent = parent, .life = 1000};
}

/// Gravity acts on "p" alone, so its children stay where they were born.
SimulationSetup projectile_with_child(const Vec3& velocity, double life, const ParentLink& link) {
    Emitter parent = burst_of(1);
    parent.position = Vec3(0, 5, 0);
    parent.velocity = velocity;
    parent.life = life;
    return {.forces = {{.kind = Gravity{{0, -gravity_magnitude, 0}}, .affects = {std::vector<std::string>{"p"}}}},
            .emitters = {parent, child_of(link)}};
}

std::vector<Particle> children_at(const SimulationSetup& setup, double time, size_t emitter = 1) {
    std::vector<Particle> particles = particles_at(setup, time);
    std::erase_if(particles, [emitter](const Particle& particle) { return particle.emitter != emitter; });
    return particles;
}

TEST(Children, AreBornWhereAndWhenTheParentDiesAndInheritItsVelocity) {
    constexpr double life = 0.7123;
    auto setup = projectile_with_child({2, 3, 0}, life, {.name = "p", .count = 5});
    setup.emitters[1].inherit = 0.5;
    EXPECT_TRUE(children_at(setup, life - 0.001).empty());
    const Vec3 position(2 * life, 5 + 3 * life - gravity_magnitude * life * life / 2, 0);
    const Vec3 velocity = 0.5 * Vec3(2, 3 - gravity_magnitude * life, 0);
    for (const double time : {life + 0.001, 1.0}) {
        const std::vector<Particle> children = children_at(setup, time);
        ASSERT_EQ(children.size(), 5U);
        EXPECT_NEAR(children[4].age, time - life, 1e-6);
        EXPECT_TRUE(near(children[4].velocity, velocity, 1e-5));
        EXPECT_TRUE(near(children[4].position, position + velocity * (time - life), 2e-5));
    }
}

TEST(Children, AreBornAtEachPointOfContactAndNotWhileTheParentRests) {
    auto setup = projectile_with_child({1, 0, 0}, 1000, {.name = "p", .on = SpawnTrigger::collision});
    setup.colliders = {{.geometry = Plane{}, .affects = {std::vector<std::string>{"p"}}}};
    setup.emitters[0].response = Bounce{0.5};
    // The fall takes 1 s, and the bounces 1, 1/2, 1/4 and so on.
    const std::vector<Particle> children = children_at(setup, 10);
    ASSERT_THAT(children.size(), testing::AllOf(testing::Ge(6U), testing::Le(10U)));
    for (size_t hit = 0; hit < 4; ++hit) {
        const double time = 3 - 2 * std::pow(0.5, hit);
        EXPECT_TRUE(near(children[hit].position, {time, 0, 0}, 1e-3));
        EXPECT_NEAR(children[hit].age, 10 - time, 1e-3);
    }
}

TEST(Children, OfAKilledParentLeaveAlongTheNormalAndNoneComesFromTheDead) {
    auto setup = projectile_with_child({0, 0, 0}, 1000, {.name = "p", .count = 3, .orient = ChildOrientation::normal});
    const Vec3 normal = glm::normalize(Vec3(1, 1, 0));
    setup.colliders = {{.geometry = Plane{.normal = normal}, .response = Kill{}}};
    setup.emitters[1].velocity = Vec3(0, 2, 0);
    const std::vector<Particle> children = children_at(setup, 2);
    ASSERT_EQ(children.size(), 3U);
    EXPECT_TRUE(near(children[0].position, 2.0 * normal, 1e-3));

    // This parent dies of age in the same step as the impact, but before it.
    setup.emitters[0].position = Vec3(0, 5.1, 0);
    setup.emitters[0].life = 1.005;
    setup.emitters[1].parent->on = SpawnTrigger::collision;
    EXPECT_TRUE(children_at(setup, 2).empty());
}

TEST(Children, AreBornInsideTheBoxEvenInItsCorners) {
    Emitter parents = burst_of(20'000);
    parents.velocity = VelocityCone{.spread = 180, .speed = 3};
    parents.response = Kill{};
    const plume::SimulationSetup setup{
        .steps_per_second = 2,
        .forces = {{.kind = Gravity{{9, -9, 9}}, .affects = {std::vector<std::string>{"p"}}}},
        .colliders = {{.geometry = Box{}, .response = Kill{}}},
        .emitters = {parents, child_of({.name = "p"})}};
    const std::vector<Particle> children = children_at(setup, 1);
    ASSERT_EQ(children.size(), 20'000U);
    for (const Particle& child : children) ASSERT_TRUE(near(child.position, Vec3(0.0), 0.5));
}

TEST(Children, AreEvenlySpacedAlongTheirPartOfThePath) {
    const ParentLink link{.name = "p", .on = SpawnTrigger::path, .count = 200, .during = {0.25, 0.75}};
    auto setup = projectile_with_child({1, 0, 0}, 2, link);
    for (const bool by_rate : {false, true}) {
        if (by_rate) setup.emitters[1].parent->rate = 200;
        const std::vector<Particle> children = children_at(setup, 3);
        ASSERT_EQ(children.size(), 200U);
        for (const Particle& child : children) {
            const double time = 3 - child.age;
            EXPECT_NEAR(time, 0.5 + (child.id + 0.5) / 200, 0.5 / 200 + 1e-6);
            EXPECT_TRUE(near(child.position, {time, 5 - gravity_magnitude * time * time / 2, 0}, 1e-4));
        }
    }
}

TEST(Children, BranchFromTheHeadingAndInheritScale) {
    auto setup = projectile_with_child(
        {3, 0, 0}, 1000,
        {.name = "p", .on = SpawnTrigger::path, .count = 50, .orient = ChildOrientation::heading, .scale = 0.5});
    setup.forces.clear();
    setup.emitters[0].travel = 1;
    setup.emitters[1].velocity = VelocityCone{.spread = 30, .speed = 2, .hollow = 30};
    setup.emitters.push_back(
        child_of({.name = "child", .on = SpawnTrigger::path, .during = {0, 0}, .scale = 0.5}, "twig"));
    setup.emitters[2].velocity = Vec3(0, 4, 0);
    EXPECT_TRUE(near(children_at(setup, 2, 0).at(0).position, {3, 5, 0}, 1e-5));
    for (const size_t emitter : {1, 2}) {
        const std::vector<Particle> children = children_at(setup, 2, emitter);
        ASSERT_EQ(children.size(), 50U);
        for (const Particle& child : children) {
            EXPECT_NEAR(glm::length(child.velocity), 1, 1e-5);
            EXPECT_NEAR(child.velocity.x, emitter == 1 ? std::sqrt(0.75) : 0, 1e-5);
        }
    }
}

TEST(Children, FollowTheDetailOnceHoweverDeepTheyAre) {
    plume::SimulationSetup setup{.detail = 3, .emitters = {burst_of(100), child_of({.name = "p", .count = 2.5})}};
    setup.emitters[0].life = 0.1;
    for (const bool parent_follows : {true, false}) {
        setup.emitters[0].follow_detail = parent_follows;
        EXPECT_NEAR(static_cast<double>(children_at(setup, 1).size()), 750, 30);
        EXPECT_NEAR(peak_particles(setup, setup.emitters[1], 1), 750, 1);
    }
}

TEST(Children, StopTheRunAtTheLimitWhereItCannotBePredicted) {
    auto setup = projectile_with_child({0, 0, 0}, 1000, {.name = "p", .on = SpawnTrigger::collision, .count = 1e6});
    setup.emitters[0].bursts[0].count = 1000;
    setup.colliders = {{Plane{}}};
    EXPECT_THAT([&] { particles_at(setup, 2); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("\"child\" takes the scene past the limit")));
}

SimulationSetup falling_population(int64_t population) {
    Emitter drops{.name = "p", .position = Vec3(0, 1, 0), .shape = DiscShape{1}, .population = population};
    drops.life = {0.004, 0.6};
    return {.forces = {{Gravity{}}}, .colliders = {{.geometry = Plane{}, .response = Kill{}}}, .emitters = {drops}};
}

TEST(Population, IsExactAtAnyTimeAndItsIdsCountBirths) {
    for (const double time : {0.0, 0.31, 0.5, 2.007}) {
        std::set<uint32_t> ids;
        for (const Particle& particle : particles_at(falling_population(1500), time)) ids.insert(particle.id);
        EXPECT_EQ(ids.size(), 1500U) << time;
    }
    auto setup = falling_population(10);
    setup.emitters[0].life = 0.007;  // more than two lives in a step
    const std::vector<Particle> particles = particles_at(setup, 1);
    ASSERT_EQ(particles.size(), 10U);
    EXPECT_EQ(particles[0].id, 1420U);
    EXPECT_NEAR(particles[0].age, 1 - 142 * 0.007, 1e-5);
}

TEST(Population, FillsEvenlyFromItsStartAndIsNotRenewedAfterItsStop) {
    plume::SimulationSetup setup{
        .emitters = {{.name = "p", .population = 1000, .fill_time = 2, .start = 1, .stop = 5, .life = 2}}};
    for (const auto& [time, count] : {std::pair{0.9, 0U}, {1.5, 250U}, {3.0, 1000U}, {5.0, 1000U}, {6.0, 500U}}) {
        EXPECT_EQ(particles_at(setup, time).size(), count) << time;
    }
}

TEST(Population, WithTinyLifetimesDefersRespawnsAndLosesNone) {
    plume::SimulationSetup setup{.emitters = {{.name = "p", .population = 7, .life = 1}}};
    setup.emitters[0].life.curve = Curve{CurveInput::time, {{0, Vec3(1e-6)}, {1, Vec3(100)}}, Interpolation::step};
    EXPECT_EQ(particles_at(setup, 1.1).size(), 7U);
}

TEST(Repeatability, HoldsForChildrenTrailsAndPopulations) {
    auto setup = falling_population(900);
    setup.emitters[0].wrap = Wrap{.size = {1, 0, 1}};
    setup.emitters.push_back(child_of({.name = "p", .count = {0, 4}, .orient = ChildOrientation::heading}));
    setup.emitters[1].velocity = VelocityCone{.spread = 180};
    setup.look_inputs[setup.emitters[1].name].history = TrailHistory{4, 0.2};
    setup.emitters[1].life = {0.1, 0.3};
    setup.emitters.insert(setup.emitters.begin(),
                          child_of({.name = "child", .on = SpawnTrigger::path, .rate = 20}, "dust"));
    setup.emitters[0].life = 0.1;
    // Without a population, a range is longer than one step.
    for (const bool by_rate : {false, true}) {
        if (by_rate) {
            setup.emitters[1].population.reset();
            setup.emitters[1].rate = 2000;
        }
        const uint64_t hash = hash_at(setup, 1.005);
        for (const std::string_view name : instruction_sets()) {
            cap_instruction_set(name);
            EXPECT_EQ(hash_at(setup, 1.005), hash) << name;
        }
        cap_instruction_set("");
        const ThreadLimit limit(1);
        Simulation simulation(setup);
        for (int frame = 0; frame < 25; ++frame) simulation.advance_to(frame / 25.0);
        simulation.advance_to(1.005);
        EXPECT_EQ(simulation.summary().state_hash, hash);
        EXPECT_GT(simulation.summary().particles, 1500U);
    }
}

}  // namespace
}  // namespace plume
