/// Tests the solver on a sparse region, against the same solver on the whole grid.

#include <gtest/gtest.h>

#include "sim/air/solver/solver_fixture.h"

namespace plume::air {
namespace {

/// Makes the solver sparse, and does nothing to the air.
struct InertMedium final : CarriedMedium {
    std::vector<CellBox> boxes;

    void advect(const VectorField& /*velocity*/, const Vec3& /*wind*/, double /*time*/, double /*seconds*/) override {}
    void react(double /*time*/, double /*seconds*/, VectorField& /*velocity*/, ScalarField& /*divergence*/) override {}
    const std::vector<CellBox>& occupied_cells() const override { return boxes; }
};

double active_fraction(const SolverFixture& fixture) {
    const Vec3 cells(fixture.grid.resolution());
    return static_cast<double>(fixture.solver.region().groups().starts.size() * group_size) /
           (cells.x * cells.y * cells.z);
}

TEST(ActiveRegion, APlumeRisesAsItDoesOnTheWholeGrid) {
    const Air air{
        .size = {6.4, 4.8, 4.8}, .sources = {{.position = Vec3(0, -1.2, 0), .radius = 0.4, .heat = 6}}, .vorticity = 0};
    InertMedium medium;
    SolverFixture sparse(air, {}, &medium);
    SolverFixture dense(air);
    sparse.run(20, Vec3(0.0), 0.04);
    dense.run(20, Vec3(0.0), 0.04);
    const std::vector<Vec3> points{{0, -1, 0}, {0, -0.6, 0}, {0, -0.3, 0}, {0.3, -0.6, 0}, {0, -0.6, 0.7}};
    const auto expected = dense.sample(points);
    const auto actual = sparse.sample(points);
    const double peak = dense.max_speed(anywhere);
    EXPECT_GT(peak, 2);
    for (size_t k = 0; k < points.size(); ++k) EXPECT_LT(glm::distance(actual[k], expected[k]), 0.08 * peak) << k;
    EXPECT_LT(active_fraction(sparse), 0.5);
}

TEST(ActiveRegion, FollowsTheMediumAndLeavesNothingBehind) {
    AirSource puff{.position = Vec3(-2, 0, 0), .velocity = Vec3(0, 0.1, 0), .heat = 0.01};
    puff.strength.curve = Curve{CurveInput::time, {{0, Vec3(1.0)}, {0.05, Vec3(0.0)}}, Interpolation::step};
    const AirSource jet{.position = Vec3(2.4, 0, 0), .velocity = Vec3(0, 3, 0)};
    InertMedium medium;
    SolverFixture fixture({.size = {6.4, 3.2, 3.2}, .sources = {puff, jet}}, {}, &medium);
    const auto is_active = [&](const CellCoord& cell) {
        return fixture.solver.region().has(fixture.grid.index(cell), flag::inside);
    };
    const auto on_the_left = [](const Vec3& at) { return at.x < -1.6; };
    fixture.run(2);
    EXPECT_GT(fixture.max_speed(on_the_left), 0.01);
    fixture.run(20);
    EXPECT_EQ(fixture.max_speed(on_the_left), 0);
    EXPECT_EQ(fixture.solver.heat()[fixture.grid.index({12, 16, 16})], 0);
    EXPECT_FALSE(is_active({2, 2, 2}));

    medium.boxes = {{CellCoord(0), CellCoord(2)}};
    fixture.run(1);
    EXPECT_TRUE(is_active({0, 0, 0}));
    EXPECT_TRUE(is_active({6, 6, 6}));  // room for it to move
}

TEST(ActiveRegion, AnExpansionDrivesOutItsVolume) {
    constexpr double radius = 0.4;
    constexpr double expansion = 10;
    InertMedium medium;
    SolverFixture fixture({.size = Vec3(6.0), .sources = {{.radius = radius, .expansion = expansion}}, .vorticity = 0},
                          {}, &medium);
    fixture.run(5);
    const double speed = expansion * std::pow(radius, 3) / (3 * 0.7 * 0.7);
    for (const Vec3& sample : fixture.sample({{0.7, 0, 0}, {0, -0.7, 0}, {0.42, 0, 0.56}})) {
        EXPECT_NEAR(glm::length(sample), speed, 0.08 * speed);
    }
}

TEST(ActiveRegion, TakesInTheWallsThatTheWindBlowsAgainst) {
    const Collider floor{.geometry = Plane{.center = {0, -2, 0}}};
    const Collider box{.geometry = Box{.size = Vec3(1.0)}};
    const Vec3 wind{2, 0, 0};
    InertMedium medium;
    SolverFixture open({.size = Vec3(6.0), .cell = 0.2}, {&floor}, &medium);
    open.run(3, wind);
    EXPECT_EQ(active_fraction(open), 0);

    SolverFixture blocked({.size = Vec3(6.0), .cell = 0.2}, {&floor, &box}, &medium);
    blocked.run(10, wind);
    const auto samples = blocked.sample({Vec3(0.0), {0, 0.8, 0}}, wind);
    EXPECT_LT(glm::length(samples[0]), 0.02);
    EXPECT_GT(samples[1].x, 1.05 * wind.x);  // it speeds up to get round
}

}  // namespace
}  // namespace plume::air
