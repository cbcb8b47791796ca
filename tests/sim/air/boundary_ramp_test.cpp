#include "sim/air/boundary_ramp.h"

#include "sim/air/support.h"

namespace plume {
namespace {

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

}  // namespace
}  // namespace plume
