/// Tests the fluid solver and the velocity sampler on the grid, without particles.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "sim/air/solver/solver_fixture.h"

namespace plume::air {
namespace {

using std::numbers::pi;

const Collider slanted_plane{.geometry = Plane{.center = {0, 0.1, 0}, .normal = {0.5, 1, 0.3}}};
const Collider bent_tube{.geometry =
                             Tube{.path = {{-1, -1.2, 0}, {-1, 0, 0}, {0, 0.6, 0.3}, {1.3, 0.6, 0.3}}, .radius = 0.35}};
const Collider closed_box{.geometry = Box{.size = Vec3(2.0)}};

AirSource jet(const Vec3& position, const Vec3& velocity, double heat = 0) {
    return {.position = position, .radius = 0.25, .velocity = velocity, .heat = heat};
}

TEST(PressureProjection, RemovesTheDivergenceOfARandomField) {
    for (const Collider* collider : {static_cast<const Collider*>(nullptr), &slanted_plane, &bent_tube, &closed_box}) {
        const SolverFixture fixture({.size = {4, 3.3, 2.7}, .cell = 0.08}, collider);
        std::mt19937 random(1);
        VectorField velocity(fixture.grid);
        for (size_t index = 0; index < fixture.grid.size(); ++index) {
            for (int axis = 0; axis < 3; ++axis) {
                if (!fixture.grid.has(index, flag::open_face(axis))) continue;
                velocity[axis][index] = std::uniform_real_distribution<float>(-1, 1)(random);
            }
        }
        VectorField projected(fixture.grid);
        VectorField scratch(fixture.grid);
        PressureProjection(fixture.solver.region())
            .project(velocity, ScalarField(fixture.grid), {}, projected, scratch);
        EXPECT_LT(rms_divergence(fixture.grid, projected), 0.01 * rms_divergence(fixture.grid, velocity));
    }
}

TEST(Advection, CarriesABlobAtTheWindsSpeedAndKeepsItsShape) {
    const MacGrid grid({{Vec3(-2.0), Vec3(2.0)}, 0.1}, {});
    const auto blob = [&](const CellCoord& cell, const Vec3& centre) {
        return std::exp(-std::pow(glm::distance(grid.to_world(cell), centre) / 0.5, 2));
    };
    const Vec3 wind{1.6, -0.5, 0.3};
    const Vec3 start{-0.6, 0.2, 0};
    AdvectedFields fields(grid);
    AdvectedFields scratch(grid);
    const VectorField still(grid);
    grid.for_each_cell(
        [&](const CellCoord& cell, size_t index) { fields.heat[index] = static_cast<float>(blob(cell, start)); });
    const ActiveRegion region(grid);
    Advection advection(region);
    for (const double seconds : {0.05, 0.1, 0.1, 0.1, 0.15, 0.3})
        advection.advect(still, wind, seconds, true, fields, scratch);
    double max_error = 0;
    grid.for_each_cell([&](const CellCoord& cell, size_t index) {
        max_error = std::max(max_error, std::abs(fields.heat[index] - blob(cell, start + 0.8 * wind)));
        ASSERT_GE(fields.heat[index], 0);
    });
    EXPECT_LT(max_error, 0.08);  // linear interpolation would take a quarter of the peak
}

TEST(FluidSolver, StillAirStaysStill) {
    SolverFixture fixture({.cell = 0.2}, &bent_tube);
    fixture.run(30);
    EXPECT_EQ(fixture.max_speed(anywhere), 0);
}

TEST(FluidSolver, WhatEntersABentTubeLeavesIt) {
    SolverFixture fixture({.size = {4, 4, 2}, .cell = 0.08, .sources = {jet({-1, -1.3, 0}, {0, 2, 0})}}, &bent_tube);
    for (const int steps : {3, 60}) {
        fixture.run(steps);
        const double in = fixture.flux(
            1, [](const Vec3& at) { return std::abs(at.y + 0.76) < 0.04 && std::hypot(at.x + 1, at.z) < 0.348; });
        const double out = fixture.flux(
            0, [](const Vec3& at) { return std::abs(at.x - 1) < 0.04 && std::hypot(at.y - 0.6, at.z - 0.3) < 0.348; });
        EXPECT_GT(in, 0.03);
        EXPECT_NEAR(out / in, 1, 0.05);
    }
}

TEST(FluidSolver, NothingPassesThroughASlantedWall) {
    SolverFixture fixture({.sources = {jet({0, -0.7, 0}, {0, 3, 0}, 5)}}, &slanted_plane);
    fixture.run(60);
    const auto height = [](const Vec3& at) {
        return glm::dot(at - Vec3(0, 0.1, 0), glm::normalize(Vec3(0.5, 1, 0.3)));
    };
    EXPECT_GT(fixture.max_speed([&](const Vec3& at) { return std::abs(height(at) + 0.05) < 0.05; }), 0.5);
    EXPECT_EQ(fixture.max_speed([&](const Vec3& at) { return height(at) > 0; }), 0);
    fixture.grid.for_each_cell([&](const CellCoord& cell, size_t index) {
        ASSERT_TRUE(height(fixture.grid.to_world(cell)) < 0 || fixture.solver.heat()[index] == 0);
    });
}

TEST(FluidSolver, AnExpansionDrivesOutItsVolume) {
    constexpr double radius = 0.4;
    constexpr double expansion = 10;
    SolverFixture fixture({.sources = {{.radius = radius, .expansion = expansion}}, .vorticity = 0});
    fixture.run(5);
    // Gauss: the flow through a sphere round the source is the volume that it gives off.
    const double speed = expansion * (4 * pi / 3 * std::pow(radius, 3)) / (4 * pi * 0.8 * 0.8);
    for (const Vec3& sample : fixture.sample({{0.8, 0, 0}, {0, -0.8, 0}, {0.48, 0, 0.64}})) {
        EXPECT_NEAR(glm::length(sample), speed, 0.05 * speed);
    }
}

TEST(FluidSolver, AHotSphereStartsToRiseAtTwoThirdsOfItsHeat) {
    // The other third goes into moving the air round it aside.
    SolverFixture fixture({.sources = {{.radius = 0.4, .heat = 3}}, .cooling = 0, .vorticity = 0});
    fixture.run(6, Vec3(0.0), 0.01);
    EXPECT_NEAR(fixture.sample({Vec3(0.0)})[0].y, 2.0 / 3 * 3 * 0.05,
                0.005);  // heat acts from the step after it is set
}

TEST(FluidSolver, HeatFadesAtTheRateOfCooling) {
    AirSource flash{.radius = 0.5, .heat = 1e-3};
    flash.strength.curve = Curve{CurveInput::time, {{0, Vec3(1.0)}, {0.1, Vec3(0.0)}}, Interpolation::step};
    SolverFixture fixture({.cell = 0.2, .sources = {flash}, .cooling = 2});
    fixture.run(11, Vec3(0.0), 0.1);
    EXPECT_NEAR(fixture.solver.heat()[fixture.grid.index(CellCoord(10))], 1e-3 * std::exp(-2.0), 1e-6);
}

/// A small source that goes from x = -3 to x = 3 in `seconds`.
Air crossing(AirSource source, double seconds, Interpolation interpolation = Interpolation::linear) {
    source.radius = 0.2;
    source.position = Vec3(1.0);
    source.position.curve = Curve{CurveInput::time, {{0, {-3, 0, 0}}, {seconds, {3, 0, 0}}}, interpolation};
    return {.size = {8, 1.2, 1.2}, .sources = {source}, .cooling = 0, .vorticity = 0};
}

/// The extremes of `field` along the middle of that path.
Bounds range_along_path(const MacGrid& grid, const ScalarField& field) {
    Bounds range;
    for (int x = 25; x < 55; ++x) range.grow(Vec3(field[grid.index({x, 6, 6})]));
    return range;
}

TEST(FluidSolver, AFastSourceHeatsItsWholePath) {
    for (const double seconds : {0.2, 0.03, 0.001}) {
        SolverFixture fixture(crossing({.heat = 1e-3}, seconds));
        fixture.run(13);
        EXPECT_NEAR(range_along_path(fixture.grid, fixture.solver.heat()).min.x, 1e-3, 2e-5) << seconds;
    }
}

TEST(FluidSolver, AFastJetLeavesAnEvenWake) {
    SolverFixture fixture(crossing({.velocity = Vec3(0, 0.1, 0)}, 0.1));
    fixture.run(7);
    const Bounds updraft = range_along_path(fixture.grid, fixture.solver.velocity()[1]);
    EXPECT_GT(updraft.min.x, 0.04);  // a cylinder of air keeps half of its speed, as it has to push the rest aside
    EXPECT_LT(updraft.size().x, 0.2 * updraft.max.x);
}

TEST(FluidSolver, ASourceThatJumpsHeatsNothingOnTheWay) {
    SolverFixture fixture(crossing({.heat = 1e-3}, 0.025, Interpolation::step));
    fixture.run(3);
    EXPECT_EQ(range_along_path(fixture.grid, fixture.solver.heat()).max.x, 0);
}

TEST(FluidSolver, APuffShorterThanAStepGivesOffItsVolume) {
    const auto speed_after = [](const Value& strength) {
        AirSource puff{.radius = 0.6, .expansion = 1};
        static_cast<Value&>(puff.strength) = strength;
        SolverFixture fixture({.cell = 0.2, .sources = {puff}});
        fixture.run(1, Vec3(0.0), 0.1);
        return fixture.sample({{1, 0, 0}})[0].x;
    };
    Value fifth(Vec3(1.0));
    fifth.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {0.01, Vec3(1.0)}, {0.03, Vec3(0.0)}}, Interpolation::step};
    EXPECT_NEAR(speed_after(fifth) / speed_after(Value(Vec3(1.0))), 0.2, 1e-3);
}

TEST(FluidSolver, AVeryLongStepStaysFinite) {
    SolverFixture fixture({.cell = 0.2, .sources = {jet({-1, -1.3, 0}, {0, 2, 0}, 20)}, .vorticity = 100}, &bent_tube);
    fixture.run(30, {1, 0, 0}, 1000);
    EXPECT_LT(fixture.max_speed(anywhere), 40);
}

TEST(FluidSolver, ABlastInASealedBoxStaysFiniteAndInside) {
    AirSource blast = jet({0, -0.5, 0}, {0, 2, 0}, 5);
    blast.expansion = 20;
    SolverFixture fixture({.cell = 0.2, .sources = {blast}}, &closed_box);
    fixture.run(300);
    EXPECT_LT(fixture.max_speed(anywhere), 6);
    EXPECT_EQ(fixture.max_speed([](const Vec3& at) { return max_component(glm::abs(at)) > 1; }), 0);
}

TEST(VelocitySampler, HasNoDivergenceBetweenTheFaces) {
    SolverFixture fixture({.sources = {jet({0, -0.7, 0}, {1, 3, 0})}});
    fixture.run(30);
    constexpr double h = 2e-3;
    double divergence = 0;
    double stretching = 0;
    for (int k = 0; k < 20; ++k) {
        const Vec3 at = Vec3(0.1, -0.6, 0.07) + Vec3(0.0113, 0.0371, 0.0059) * static_cast<double>(k);
        const auto v = fixture.sample({at + Vec3(h, 0, 0), at - Vec3(h, 0, 0), at + Vec3(0, h, 0), at - Vec3(0, h, 0),
                                       at + Vec3(0, 0, h), at - Vec3(0, 0, h)});
        const Vec3 differences{v[0].x - v[1].x, v[2].y - v[3].y, v[4].z - v[5].z};
        divergence += std::abs(differences.x + differences.y + differences.z);
        stretching += glm::length(differences);
    }
    EXPECT_LT(divergence, 0.02 * stretching);
}

TEST(VelocitySampler, RunsAlongAWallAndSeesNothingBehindIt) {
    SolverFixture fixture({.sources = {jet({0, -0.7, 0}, {0, 3, 0})}}, &slanted_plane);
    fixture.run(60);
    const Vec3 normal = glm::normalize(Vec3(0.5, 1, 0.3));
    std::vector<Vec3> in_front;
    std::vector<Vec3> behind;
    for (int k = -50; k < 50; ++k) {
        const Vec3 on_wall = Vec3(0, 0.1, 0) + 0.01 * k * tangent_to(normal);
        in_front.push_back(on_wall - 1e-4 * normal);
        behind.push_back(on_wall + 1e-4 * normal);
    }
    double tangential_speed = 0;
    double normal_speed = 0;
    for (const Vec3& sample : fixture.sample(in_front)) {
        EXPECT_LT(glm::dot(sample, normal), 0);  // never into the wall
        tangential_speed += glm::length(glm::cross(sample, normal));
        normal_speed -= glm::dot(sample, normal);
    }
    EXPECT_GT(tangential_speed / 100, 0.2);
    EXPECT_LT(normal_speed, 0.25 * tangential_speed);
    for (const Vec3& sample : fixture.sample(behind)) EXPECT_EQ(glm::length(sample), 0);
}

TEST(VelocitySampler, ABoxKeepsTheWindOut) {
    const Vec3 wind{2, 0, 0.5};
    SolverFixture fixture({.size = Vec3(6.0), .cell = 0.2}, &closed_box);
    fixture.run(10, wind);
    const auto samples = fixture.sample({{0.2, 0.3, 0}, {-0.99, 0, 0}, {0, 1.3, 0}}, wind);
    EXPECT_LT(glm::length(samples[0]), 0.01);
    EXPECT_LT(glm::length(samples[1]), 0.01);
    EXPECT_GT(samples[2].x, 1.1 * wind.x);  // it speeds up to get round
}

}  // namespace
}  // namespace plume::air
