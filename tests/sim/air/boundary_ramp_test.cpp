#include "sim/air/boundary_ramp.h"

#include "sim/air/support.h"

namespace plume {
namespace {

std::shared_ptr<const BoundaryRamp> ramp_of(SimulationSetup setup, double width) {
    setup.emitters = {burst_of(1)};
    return BoundaryRamp::for_emitters(setup, {}, width).at(0);
}

TEST(BoundaryRamp, IsSharedByEmittersWithTheSameAirAndWalls) {
    SimulationSetup setup{.forces = {{Air{.cell = 0.25}}}, .colliders = {upright_tube(1)}};
    for (const char* name : {"a", "b", "c"}) setup.emitters.push_back({.name = name});
    const auto ramps = BoundaryRamp::for_emitters(setup, {std::vector<std::string>{"a", "b"}}, 0.5);
    EXPECT_NE(ramps.at(0), nullptr);
    EXPECT_EQ(ramps.at(1), ramps.at(0));
    EXPECT_EQ(ramps.at(2), nullptr);
}

TEST(BoundaryRamp, BendsOnlyTheTurbulenceOfEmittersThatFeelTheAirAndTheWall) {
    // Particles 10 cm above a floor, for too short a time to reach it.
    Emitter probes = burst_of(20);
    probes.position = Vec3(0, 0.1, 0);
    probes.shape = BoxShape{{1, 0, 1}};
    probes.drag = 1000;
    const auto velocities = [&](std::vector<Force> forces, const EmitterFilter& floor_affects) {
        forces.push_back({Turbulence{}});
        const SimulationSetup setup{.forces = forces,
                                    .colliders = {{.geometry = Plane{}, .affects = floor_affects}},
                                    .emitters = {probes, {.name = "smoke"}}};
        std::vector<Vec3> result;
        for (const Particle& particle : particles_at(setup, 1.0 / 60)) {
            if (particle.emitter == 0) result.push_back(particle.velocity);
        }
        return result;
    };
    const Air still{.cell = 0.25};
    const EmitterFilter smoke{std::vector<std::string>{"smoke"}};
    const std::vector<Vec3> unbent = velocities({}, {});
    EXPECT_NE(velocities({{still}}, {}), unbent);
    EXPECT_EQ(velocities({{.kind = still, .affects = smoke}}, {}), unbent);
    EXPECT_EQ(velocities({{still}}, smoke), unbent);
    EXPECT_EQ(velocities({{.kind = still, .strength = 0}}, {}), unbent);
    const Air elsewhere{.center = {100, 0, 0}, .cell = 0.1};
    EXPECT_EQ(velocities({{still}, {.kind = elsewhere, .affects = smoke}}, {}), velocities({{still}}, {}));
}

TEST(BoundaryRamp, NeedsAirAndAWall) {
    EXPECT_EQ(ramp_of({.colliders = {upright_tube(1)}}, 0.5), nullptr);
    EXPECT_EQ(ramp_of({.forces = {{Air{}}}}, 0.5), nullptr);
}

TEST(BoundaryRamp, FollowsBridsonsRampOnBothSidesOfASlantedPlane) {
    constexpr double width = 0.5;
    constexpr size_t count = 141;
    const Vec3 normal = glm::normalize(Vec3(1, 2, 0.5));
    const auto boundary_ramp =
        ramp_of({.forces = {{Air{}}}, .colliders = {{.geometry = Plane{.normal = normal}}}}, width);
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
    const auto boundary_ramp = ramp_of({.forces = {{Air{}}}, .colliders = {upright_tube(0.4)}}, 0.5);
    Column3 positions;
    Column ramp;
    Column3 gradient;
    boundary_ramp->sample(positions, 1, ramp, gradient);
    EXPECT_GT(ramp[0], 0.85);
    constexpr double slope_at_wall = 15.0 / 8 / 0.5;
    EXPECT_LT(glm::length(gradient.at(0)), 0.05 * slope_at_wall);
}

}  // namespace
}  // namespace plume
