/// Tests colliders that move through the air against known flows.

#include <gtest/gtest.h>

#include <numbers>

#include "sim/air/solver/solver_fixture.h"

namespace plume::air {
namespace {

Collider travelling(Collider collider, const Vec3& from, const Vec3& to, double seconds) {
    collider.motion.offset = Vec3(1.0);
    collider.motion.offset.curve = Curve{CurveInput::time, {{0, from}, {seconds, to}}};
    return collider;
}

Collider spinning_about_y(Collider collider, double degrees_a_second) {
    collider.motion.rotation = Vec3(1.0);
    collider.motion.rotation.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {1, {0, degrees_a_second, 0}}}};
    return collider;
}

TEST(MovingWalls, CloseTheFacesThatAStaticWallThereWould) {
    const Collider floor{.geometry = Plane{.center = {0, -0.5, 0}}};
    const Collider box{.geometry = Box{.size = {1, 1.5, 0.7}}};
    const Collider moving = spinning_about_y(travelling(box, {-1, 0, 0}, {1, 0.4, 0}, 1), 80);
    SolverFixture fixture({.cell = 0.2}, {&floor, &moving}, nullptr);
    fixture.run(5, Vec3(0.0), 0.1);

    Collider posed = box;
    posed.motion = {.offset = Vec3(0, 0.2, 0), .rotation = Vec3(0, 40, 0)};
    const SolverFixture expected({.cell = 0.2}, {&floor, &posed}, nullptr);
    for (size_t index = 0; index < fixture.grid.size(); ++index) {
        ASSERT_EQ(fixture.grid.flags[index] & ~flag::beside_moving_wall, expected.grid.flags[index]);
    }
}

TEST(MovingWalls, ABallStartsAPotentialFlow) {
    // At r from a sphere of radius a and speed U, the air goes at U a³/r³ on its path, and backwards at half that
    // beside.
    const Collider ball = travelling({.geometry = Sphere{.radius = 0.5}}, {-0.03, 0, 0}, {0.97, 0, 0}, 1);
    SolverFixture fixture({.cell = 0.05, .vorticity = 0, .friction = 0}, &ball);
    fixture.run(3, Vec3(0.0), 0.01);
    const double speed = std::pow(0.5 / 0.8, 3);
    const auto samples = fixture.sample({{0.8, 0, 0}, {-0.8, 0, 0}, {0, 0.8, 0}, {0, 0, -0.8}, {0.1, 0.1, 0}});
    // The staircase of faces moves a little more air than a smooth sphere would.
    EXPECT_NEAR(samples[0].x, speed, 0.2 * speed);
    EXPECT_NEAR(samples[1].x, speed, 0.2 * speed);
    EXPECT_NEAR(samples[2].x, -speed / 2, 0.15 * speed);
    EXPECT_NEAR(samples[3].x, -speed / 2, 0.15 * speed);
    EXPECT_NEAR(samples[4].x, 1, 0.05);  // the sealed air inside goes with it
    EXPECT_LT(rms_divergence(fixture.grid, fixture.solver.velocity()), 2e-4);
}

TEST(MovingWalls, ABallInStillAirIsAStillBallInAWind) {
    const Collider still{.geometry = Sphere{.radius = 0.5}};
    const Collider moving = travelling(still, {-0.5, 0, 0}, {0.5, 0, 0}, 1);
    const Vec3 wind{-1, 0, 0};
    SolverFixture tunnel({.vorticity = 0}, &still);
    SolverFixture flight({.vorticity = 0}, &moving);
    tunnel.run(15, wind, 1.0 / 30);
    flight.run(15, Vec3(0.0), 1.0 / 30);
    const std::vector<Vec3> points{{0.8, 0, 0}, {0, 0.8, 0}, {-0.8, 0, 0}, {-0.7, 0, 0.3}};
    const auto expected = tunnel.sample(points, wind);
    const auto actual = flight.sample(points);
    for (size_t k = 0; k < points.size(); ++k) EXPECT_LT(glm::distance(actual[k], expected[k] - wind), 0.1) << k;
}

TEST(MovingWalls, APistonDrivesItsVolumeThroughATube) {
    const Collider tube{.geometry = Tube{.path = {{-1.6, 0, 0}, {1.6, 0, 0}}, .radius = 0.4}};
    const Collider piston =
        travelling({.geometry = Plane{.normal = {1, 0, 0}, .size = Vec2(1.0)}}, {-0.5, 0, 0}, {1.5, 0, 0}, 1);
    SolverFixture fixture({.size = {4, 2, 2}, .vorticity = 0, .friction = 0}, {&tube, &piston}, nullptr);
    for (int check = 0; check < 3; ++check) {
        fixture.run(10);
        for (const double x : {-1.05, 1.15}) {
            double area = 0;
            const double flow = fixture.flux(0, [&](const Vec3& at) {
                const bool in_tube = std::abs(at.x - x) < 0.04 && std::hypot(at.y, at.z) < 0.39;
                area += in_tube ? 0.01 : 0;
                return in_tube;
            });
            EXPECT_NEAR(flow / area, 2, 0.04) << x;
        }
    }
}

TEST(MovingWalls, AThinPlateLeavesAWakeThatFollowsIt) {
    // It crosses half a cell in a step, or five.
    for (const double seconds : {0.8, 0.08}) {
        const Collider plate =
            travelling({.geometry = Plane{.normal = {1, 0, 0}, .size = Vec2(0.8)}}, {-1.2, 0, 0}, {1.2, 0, 0}, seconds);
        const double speed = 2.4 / seconds;
        SolverFixture fixture({.size = {4, 2.4, 2.4}, .vorticity = 0}, &plate);
        fixture.run(static_cast<int>(std::ceil(seconds * 60)));
        const auto samples = fixture.sample({{0.7, 0, 0}, {0.7, 0.8, 0}});
        // A potential flow would stop with the plate. The vortex ring that it has shed goes on.
        EXPECT_GT(samples[0].x, 0.3 * speed) << seconds;
        EXPECT_LT(samples[1].x, 0) << seconds;
        EXPECT_LT(fixture.max_speed(anywhere), 2 * speed) << seconds;
    }
}

TEST(MovingWalls, ClosedFacesHoldTheVelocityOfATurningPaddle) {
    const Collider paddle = spinning_about_y({.geometry = Plane{.normal = {1, 0, 0}, .size = Vec2(2.0)}}, 90);
    const Vec3 wind{0.3, 0, -0.2};
    SolverFixture fixture({.cell = 0.2}, &paddle);
    fixture.run(20, wind);
    const Vec3 spin{0, std::numbers::pi / 2, 0};
    int closed = 0;
    fixture.grid.for_each_cell([&](const CellCoord& cell, size_t index) {
        for (int axis = 0; axis < 3; ++axis) {
            if (!fixture.grid.has(index, flag::closed_face(axis))) continue;
            ++closed;
            EXPECT_NEAR(fixture.solver.velocity()[axis][index] + wind[axis],
                        glm::cross(spin, fixture.grid.to_world(cell))[axis], 1e-3);
        }
    });
    EXPECT_GT(closed, 100);

    // Particles on either side keep pace with it.
    const Rotation turn = euler_rotation({0, 30, 0});
    const auto samples = fixture.sample({turn * Vec3(0.01, 0, 0.6), turn * Vec3(-0.01, 0, 0.6)}, wind);
    for (const Vec3& sample : samples) EXPECT_NEAR(glm::dot(sample, turn[0]), 0.6 * spin.y, 0.2);
}

TEST(MovingWalls, APlaneThatCrossesTheBoxKeepsTheHeatAheadOfIt) {
    const Collider plane = travelling({.geometry = Plane{.normal = {1, 0, 0}}}, {-1.05, 0, 0}, {0.95, 0, 0}, 1);
    AirSource flash{.position = Vec3(-0.6, 0, 0), .radius = 0.3, .heat = 1e-3};
    flash.strength.curve = Curve{CurveInput::time, {{0, Vec3(1.0)}, {0.05, Vec3(0.0)}}, Interpolation::step};
    SolverFixture fixture({.cell = 0.2, .sources = {flash}, .cooling = 0}, &plane);
    fixture.run(30);
    double behind = 0;
    double ahead = 0;
    fixture.grid.for_each_cell([&](const CellCoord& cell, size_t index) {
        const double x = fixture.grid.to_world(cell).x;
        (x < -0.05 ? behind : ahead) += fixture.solver.heat()[index];
    });
    EXPECT_GT(ahead, 5e-3);
    EXPECT_EQ(behind, 0);
}

TEST(MovingWalls, SqueezedAirAndABulletStayFinite) {
    const Collider room{.geometry = Box{.size = Vec3(2.0)}};
    const Collider press = travelling({.geometry = Plane{.normal = {0.2, 1, 0}}}, {0, 1.5, 0}, {0, -1.5, 0}, 0.5);
    SolverFixture squeezed({.cell = 0.2}, {&room, &press}, nullptr);
    for (int step = 0; step < 40; ++step) {
        squeezed.run(1);
        ASSERT_LT(squeezed.max_speed(anywhere), 60);
    }

    const Collider bullet = travelling({.geometry = Sphere{.radius = 0.3}}, {-50, 0, 0}, {50, 0, 0}, 0.1);
    SolverFixture shot({.cell = 0.2}, &bullet);
    shot.run(10);
    EXPECT_GT(shot.max_speed(anywhere), 0.1);
    EXPECT_LT(shot.max_speed(anywhere), 200);
}

}  // namespace
}  // namespace plume::air
