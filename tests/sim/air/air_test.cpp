/// Tests the air as a scene uses it: through particles, the turbulence's boundary ramp and the checks.

#include <gmock/gmock.h>

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "sim/air/boundary_ramp.h"
#include "sim/air/check.h"
#include "sim/support.h"

namespace plume {
namespace {

using Scenario = SimulationSetup;  // inside a test, GoogleTest has its own `Setup`
using testing::HasSubstr;

Emitter tracers(const Vec3& position, double radius, int64_t count) {
    Emitter emitter = burst_of(count);
    emitter.position = position;
    emitter.shape = SphereShape{.radius = radius};
    emitter.drag = 1000;
    return emitter;
}

Air upward_jet() {
    return {.sources = {{.position = Vec3(0, -1, 0), .radius = 0.4, .velocity = Vec3(0, 2, 0)}}};
}

Collider upright_tube(double radius) {
    return {.geometry = Tube{.path = {{0, -0.5, 0}, {0, 0.5, 0}}, .radius = radius}};
}

TEST(Air, ASourceHoldsTheAirAtItsVelocityEvenInAWind) {
    Scenario setup{.warmup = 1, .forces = {{upward_jet()}, {Wind{.velocity = {0.5, 0, 0}}}}};
    setup.emitters = {tracers({0, -1, 0}, 0.1, 20)};
    for (const Particle& particle : particles_at(setup, 2.0 / 60)) EXPECT_TRUE(near(particle.velocity, {0, 2, 0}, 0.1));
}

TEST(Air, TheWindIsCountedOnce) {
    const Wind wind{.velocity = {1, 0, 0.3}, .gust = {.velocity = {2, 0, 0}, .period = 1}};
    Scenario setup{.forces = {{wind}}, .emitters = {tracers({-1, 0, 0}, 0.5, 50)}};
    const uint64_t without_air = hash_at(setup, 1);
    setup.forces.push_back({Air{.cell = 0.25}});
    EXPECT_EQ(hash_at(setup, 1), without_air);
}

TEST(Air, FadesToNothingAtTheSidesOfItsBox) {
    Scenario setup{.warmup = 4, .forces = {{upward_jet()}}};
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
    Scenario setup{.forces = {{.kind = upward_jet(), .affects = {{{"p"}}}}},
                   .emitters = {tracers({0, -1, 0}, 0.2, 50)}};
    const uint64_t without_plane = hash_at(setup, 0.2);
    setup.colliders = {{.geometry = Plane{}, .affects = {{{"sparks"}}}}};
    EXPECT_EQ(hash_at(setup, 0.2), without_plane);
}

TEST(Air, GivesTheSameBitsOnAnyThreadsAndInstructionSet) {
    Air air = upward_jet();
    air.size = {3.1, 4, 2.7};
    air.sources.push_back({.position = Vec3(0.3, -0.8, 0), .heat = 30, .expansion = 5});
    const Scenario setup{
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

TEST(BoundaryRamp, NeedsAirAndAWall) {
    EXPECT_EQ(BoundaryRamp::create({.colliders = {upright_tube(1)}}, 0.5), nullptr);
    EXPECT_EQ(BoundaryRamp::create({.forces = {{Air{}}}}, 0.5), nullptr);
}

TEST(BoundaryRamp, FollowsBridsonsRampOnBothSidesOfASlantedPlane) {
    constexpr double width = 0.5;
    constexpr size_t count = 141;
    const Vec3 normal = glm::normalize(Vec3(1, 2, 0.5));
    const auto boundary_ramp =
        BoundaryRamp::create({.forces = {{Air{}}}, .colliders = {{.geometry = Plane{.normal = normal}}}}, width);
    const auto height_of = [](size_t row) { return 0.01 * static_cast<double>(row) - 0.7003; };
    Column3 positions;
    for (size_t row = 0; row < count; ++row) positions.set(row, height_of(row) * normal + 0.3 * tangent_to(normal));
    Column ramp;
    Column3 gradient;
    boundary_ramp->sample(positions, count, ramp, gradient);
    for (size_t row = 0; row < count; ++row) {
        const double r = std::min(std::abs(height_of(row)) / width, 1.0);
        const double slope = 15.0 / 8 * std::pow(1 - r * r, 2) / width;
        EXPECT_NEAR(ramp[row], (15 * r - 10 * std::pow(r, 3) + 3 * std::pow(r, 5)) / 8, 0.01);
        EXPECT_TRUE(near(gradient.at(row), std::copysign(slope, height_of(row)) * normal, 0.05));
    }
}

TEST(BoundaryRamp, SeesNoWallOnTheAxisOfATube) {
    const auto boundary_ramp = BoundaryRamp::create({.forces = {{Air{}}}, .colliders = {upright_tube(0.4)}}, 0.5);
    Column3 positions;
    Column ramp;
    Column3 gradient;
    boundary_ramp->sample(positions, 1, ramp, gradient);
    EXPECT_GT(ramp[0], 0.85);
    constexpr double slope_at_wall = 15.0 / 8 / 0.5;
    EXPECT_LT(glm::length(gradient.at(0)), 0.05 * slope_at_wall);
}

std::vector<Diagnostics::Entry> diagnostics_of(const Scenario& setup) {
    Diagnostics diagnostics;
    check_air(setup, diagnostics);
    return diagnostics.entries();
}

void expect_diagnostic(const Scenario& setup, bool is_error, const std::string& path, const std::string& substring) {
    const auto diagnostics = diagnostics_of(setup);
    ASSERT_EQ(diagnostics.size(), 1);
    EXPECT_EQ(diagnostics[0].is_error, is_error);
    EXPECT_EQ(diagnostics[0].path, path);
    EXPECT_THAT(diagnostics[0].message, HasSubstr(substring));
}

TEST(AirCheck, AGridTooLargeSuggestsACellThatFits) {
    expect_diagnostic({.forces = {{Gravity{}}, {Air{.cell = 0.001}}}}, true, "forces[1].cell", "at least 0.015 ");
    EXPECT_TRUE(diagnostics_of({.forces = {{Air{.cell = 0.015}}}}).empty());
    expect_diagnostic({.forces = {{Air{.size = Vec3(1e6), .cell = 1e-4}}}}, true, "forces[0].cell", "memory");
}

TEST(AirCheck, NamesASourceOutsideTheBox) {
    Air air = upward_jet();
    air.sources.push_back({.position = Vec3(0, 2.5, 0), .heat = 1});
    expect_diagnostic({.forces = {{air}}}, true, "forces[0].sources[1].position", "from [-2, -2, -2] to [2, 2, 2]");
}

TEST(AirCheck, ANarrowTubeSuggestsACellThatIsFineEnough) {
    expect_diagnostic({.forces = {{Air{}}}, .colliders = {upright_tube(0.1)}}, false, "colliders[0].radius",
                      "at most 0.066,");
    EXPECT_TRUE(diagnostics_of({.forces = {{Air{.cell = 0.066}}}, .colliders = {upright_tube(0.1)}}).empty());
}

TEST(AirCheck, WarnsOfASourceThatDoesNothing) {
    expect_diagnostic({.forces = {{Air{.sources = {AirSource{}}}}}}, false, "forces[0].sources[0]",
                      "give it a velocity");
    expect_diagnostic({.forces = {{Air{.sources = {{.radius = 0, .heat = 1}}}}}}, false, "forces[0].sources[0].radius",
                      "at least 0.1");
}

TEST(AirCheck, WarnsOfASourceTooFastForTheSteps) {
    expect_diagnostic({.forces = {{Air{.sources = {{.velocity = Vec3(0, -161, 0)}}}}}}, false,
                      "forces[0].sources[0].velocity", "at least 101");
}

}  // namespace
}  // namespace plume
