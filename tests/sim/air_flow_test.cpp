/// Tests the fluid solver and the velocity sampler on the grid, without particles.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "sim/air/flow.h"
#include "sim/air/sampler.h"
#include "sim/air/setting.h"
#include "sim/colliders/collider.h"

namespace plume::air {
namespace {

constexpr double pi = std::numbers::pi;

const Collider slanted_plane{.geometry = Plane{.center = {0, 0.1, 0}, .normal = {0.5, 1, 0.3}}};
const Collider bent_tube{.geometry =
                             Tube{.path = {{-1, -1.2, 0}, {-1, 0, 0}, {0, 0.6, 0.3}, {1.3, 0.6, 0.3}}, .radius = 0.35}};
const Collider closed_box{.geometry = Box{.size = Vec3(2.0)}};

/// A box of air with at most one collider.
struct Room {
    std::vector<Triangle> walls;
    Grid grid;
    Flow flow;
    double time = 0;

    explicit Room(const Air& air, const Collider* collider = nullptr)
        : walls(wall_triangles({&collider, collider != nullptr ? 1U : 0U}, box_of(air))),
          grid({box_of(air), air.cell}, walls),
          flow(air, grid) {}

    void run(int steps, const Vec3& wind = Vec3(0.0), double seconds = 1.0 / 60) {
        for (int step = 0; step < steps; ++step, time += seconds) flow.advance(time, seconds, wind);
    }

    /// The flow in m³/s through the lower faces along `axis` of the cells whose centres satisfy `predicate`.
    template <class Test>
    double flux(int axis, const Test& test) const {
        double sum = 0;
        grid.for_cells([&](const Cell& cell, size_t index) {
            if (test(grid.point(cell))) sum += flow.velocity()[axis][index];
        });
        return sum * grid.cell() * grid.cell();
    }

    /// NaN if any velocity is NaN.
    template <class Test>
    double top_speed(const Test& test) const {
        double top = 0;
        grid.for_cells([&](const Cell& cell, size_t index) {
            for (const Layer& part : flow.velocity()) {
                const double speed = std::abs(part[index]);
                if (test(grid.point(cell)) && (speed > top || std::isnan(speed))) top = speed;
            }
        });
        return top;
    }

    std::vector<Vec3> sample(const std::vector<Vec3>& points, const Vec3& wind = Vec3(0.0)) const {
        Sampler sampler(grid, walls, grid.bounds().padded(-0.3));
        sampler.update(flow.velocity(), wind);
        Columns positions;
        Columns velocities;
        for (size_t row = 0; row < points.size(); ++row) positions.set(row, points[row]);
        sampler.sample(positions, Column(), points.size(), velocities);
        std::vector<Vec3> samples;
        for (size_t row = 0; row < points.size(); ++row) samples.push_back(velocities.at(row) + wind);
        return samples;
    }
};

bool anywhere(const Vec3& /*point*/) {
    return true;
}

AirSource jet(const Vec3& position, const Vec3& velocity, double heat = 0) {
    return {.position = position, .radius = 0.25, .velocity = velocity, .heat = heat};
}

double rms_divergence(const Grid& grid, const Layers& velocity) {
    double sum = 0;
    double count = 0;
    grid.for_cells([&](const Cell& /*cell*/, size_t index) {
        double net = 0;
        for (int axis = 0; axis < 3; ++axis) net += velocity[axis][index + grid.stride(axis)] - velocity[axis][index];
        sum += net * net;
        count += 1;
    });
    return std::sqrt(sum / count);
}

TEST(PressureProjection, RemovesTheDivergenceOfARandomField) {
    for (const Collider* collider : {static_cast<const Collider*>(nullptr), &slanted_plane, &bent_tube, &closed_box}) {
        const Room room({.size = {4, 3.3, 2.7}, .cell = 0.08}, collider);
        std::mt19937 random(1);
        Layers velocity(room.grid);
        for (size_t index = 0; index < room.grid.size(); ++index) {
            for (int axis = 0; axis < 3; ++axis) {
                if (!room.grid.has(index, flag::open_face(axis))) continue;
                velocity[axis][index] = std::uniform_real_distribution<float>(-1, 1)(random);
            }
        }
        Layers projected(room.grid);
        Projection(room.grid).project(velocity, Layer(room.grid), projected);
        EXPECT_LT(rms_divergence(room.grid, projected), 0.01 * rms_divergence(room.grid, velocity));
    }
}

TEST(Advection, CarriesABlobAtTheWindsSpeedAndKeepsItsShape) {
    const Grid grid({{Vec3(-2.0), Vec3(2.0)}, 0.1}, {});
    const auto blob = [&](const Cell& cell, const Vec3& centre) {
        return std::exp(-std::pow(glm::distance(grid.point(cell), centre) / 0.5, 2));
    };
    const Vec3 wind{1.6, -0.5, 0.3};
    const Vec3 start{-0.6, 0.2, 0};
    Cargo cargo(grid);
    Cargo spare(grid);
    const Layers still(grid);
    grid.for_cells([&](const Cell& cell, size_t index) { cargo.heat[index] = static_cast<float>(blob(cell, start)); });
    Advection advection(grid);
    for (int step = 0; step < 8; ++step) advection.carry(still, wind, glm::abs(wind), 0.1, cargo, spare);
    double worst = 0;
    grid.for_cells([&](const Cell& cell, size_t index) {
        worst = std::max(worst, std::abs(cargo.heat[index] - blob(cell, start + 0.8 * wind)));
        ASSERT_GE(cargo.heat[index], 0);
    });
    EXPECT_LT(worst, 0.08);  // linear interpolation would take a quarter of the peak
}

TEST(FluidSolver, StillAirStaysStill) {
    Room room({.cell = 0.2}, &bent_tube);
    room.run(30);
    EXPECT_EQ(room.top_speed(anywhere), 0);
}

TEST(FluidSolver, WhatEntersABentTubeLeavesIt) {
    Room room({.size = {4, 4, 2}, .cell = 0.08, .sources = {jet({-1, -1.3, 0}, {0, 2, 0})}}, &bent_tube);
    for (const int steps : {3, 60}) {
        room.run(steps);
        const double in = room.flux(
            1, [](const Vec3& at) { return std::abs(at.y + 0.76) < 0.04 && std::hypot(at.x + 1, at.z) < 0.348; });
        const double out = room.flux(
            0, [](const Vec3& at) { return std::abs(at.x - 1) < 0.04 && std::hypot(at.y - 0.6, at.z - 0.3) < 0.348; });
        EXPECT_GT(in, 0.03);
        EXPECT_NEAR(out / in, 1, 0.05);
    }
}

TEST(FluidSolver, NothingPassesThroughASlantedWall) {
    Room room({.sources = {jet({0, -0.7, 0}, {0, 3, 0}, 5)}}, &slanted_plane);
    room.run(60);
    const auto height = [](const Vec3& at) {
        return glm::dot(at - Vec3(0, 0.1, 0), glm::normalize(Vec3(0.5, 1, 0.3)));
    };
    EXPECT_GT(room.top_speed([&](const Vec3& at) { return std::abs(height(at) + 0.05) < 0.05; }), 0.5);
    EXPECT_EQ(room.top_speed([&](const Vec3& at) { return height(at) > 0; }), 0);
    room.grid.for_cells([&](const Cell& cell, size_t index) {
        ASSERT_TRUE(height(room.grid.point(cell)) < 0 || room.flow.heat()[index] == 0);
    });
}

TEST(FluidSolver, AnExpansionDrivesOutItsVolume) {
    constexpr double radius = 0.4;
    constexpr double expansion = 10;
    Room room({.sources = {{.radius = radius, .expansion = expansion}}, .vorticity = 0});
    room.run(5);
    // Gauss: the flow through a sphere round the source is the volume that it gives off.
    const double speed = expansion * (4 * pi / 3 * std::pow(radius, 3)) / (4 * pi * 0.8 * 0.8);
    for (const Vec3& sample : room.sample({{0.8, 0, 0}, {0, -0.8, 0}, {0.48, 0, 0.64}})) {
        EXPECT_NEAR(glm::length(sample), speed, 0.05 * speed);
    }
}

TEST(FluidSolver, AHotSphereStartsToRiseAtTwoThirdsOfItsHeat) {
    // The other third goes into moving the air round it aside.
    Room room({.sources = {{.radius = 0.4, .heat = 3}}, .cooling = 0, .vorticity = 0});
    room.run(6, Vec3(0.0), 0.01);
    EXPECT_NEAR(room.sample({Vec3(0.0)})[0].y, 2.0 / 3 * 3 * 0.05, 0.005);  // heat acts from the step after it is set
}

TEST(FluidSolver, HeatFadesAtTheRateOfCooling) {
    AirSource flash{.radius = 0.5, .heat = 1e-3};
    flash.strength.curve = Curve{Over::time, {{0, Vec3(1.0)}, {0.1, Vec3(0.0)}}, Interpolation::step};
    Room room({.cell = 0.2, .sources = {flash}, .cooling = 2});
    room.run(11, Vec3(0.0), 0.1);
    EXPECT_NEAR(room.flow.heat()[room.grid.index(Cell(10))], 1e-3 * std::exp(-2.0), 1e-6);
}

TEST(FluidSolver, AVeryLongStepStaysFinite) {
    Room room({.cell = 0.2, .sources = {jet({-1, -1.3, 0}, {0, 2, 0}, 20)}, .vorticity = 100}, &bent_tube);
    room.run(30, {1, 0, 0}, 1000);
    EXPECT_LT(room.top_speed(anywhere), 40);
}

TEST(FluidSolver, ABlastInASealedBoxStaysFiniteAndInside) {
    AirSource blast = jet({0, -0.5, 0}, {0, 2, 0}, 5);
    blast.expansion = 20;
    Room room({.cell = 0.2, .sources = {blast}}, &closed_box);
    room.run(300);
    EXPECT_LT(room.top_speed(anywhere), 6);
    EXPECT_EQ(room.top_speed([](const Vec3& at) { return largest(glm::abs(at)) > 1; }), 0);
}

TEST(VelocitySampler, HasNoDivergenceBetweenTheFaces) {
    Room room({.sources = {jet({0, -0.7, 0}, {1, 3, 0})}});
    room.run(30);
    constexpr double h = 2e-3;
    double divergence = 0;
    double stretching = 0;
    for (int k = 0; k < 20; ++k) {
        const Vec3 at = Vec3(0.1, -0.6, 0.07) + Vec3(0.0113, 0.0371, 0.0059) * static_cast<double>(k);
        const auto v = room.sample({at + Vec3(h, 0, 0), at - Vec3(h, 0, 0), at + Vec3(0, h, 0), at - Vec3(0, h, 0),
                                    at + Vec3(0, 0, h), at - Vec3(0, 0, h)});
        const Vec3 rises{v[0].x - v[1].x, v[2].y - v[3].y, v[4].z - v[5].z};
        divergence += std::abs(rises.x + rises.y + rises.z);
        stretching += glm::length(rises);
    }
    EXPECT_LT(divergence, 0.02 * stretching);
}

TEST(VelocitySampler, RunsAlongAWallAndSeesNothingBehindIt) {
    Room room({.sources = {jet({0, -0.7, 0}, {0, 3, 0})}}, &slanted_plane);
    room.run(60);
    const Vec3 normal = glm::normalize(Vec3(0.5, 1, 0.3));
    std::vector<Vec3> before;
    std::vector<Vec3> behind;
    for (int k = -50; k < 50; ++k) {
        const Vec3 on_wall = Vec3(0, 0.1, 0) + 0.01 * k * tangent_to(normal);
        before.push_back(on_wall - 1e-4 * normal);
        behind.push_back(on_wall + 1e-4 * normal);
    }
    double along = 0;
    double off = 0;
    for (const Vec3& sample : room.sample(before)) {
        EXPECT_LT(glm::dot(sample, normal), 0);  // never into the wall
        along += glm::length(glm::cross(sample, normal));
        off -= glm::dot(sample, normal);
    }
    EXPECT_GT(along / 100, 0.2);
    EXPECT_LT(off, 0.25 * along);
    for (const Vec3& sample : room.sample(behind)) EXPECT_EQ(glm::length(sample), 0);
}

TEST(VelocitySampler, ABoxKeepsTheWindOut) {
    const Vec3 wind{2, 0, 0.5};
    Room room({.size = Vec3(6.0), .cell = 0.2}, &closed_box);
    room.run(10, wind);
    const auto samples = room.sample({{0.2, 0.3, 0}, {-0.99, 0, 0}, {0, 1.3, 0}}, wind);
    EXPECT_LT(glm::length(samples[0]), 0.01);
    EXPECT_LT(glm::length(samples[1]), 0.01);
    EXPECT_GT(samples[2].x, 1.1 * wind.x);  // it speeds up to get round
}

}  // namespace
}  // namespace plume::air
