/// The snow cover: what lands, where it lies, and that it depends on the settings and the time alone.

#include <numbers>
#include <numeric>

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "sim/snow/snow_cover.h"
#include "sim/support.h"

namespace plume {
namespace {

constexpr double flake_volume = 1e-4;

/// A map of 4 m in cells of 1/16 m, on an infinite ground. `count` flakes fall straight down on a square at its centre.
SimulationSetup snowfall_setup(int64_t count, double width) {
    SimulationSetup setup{.colliders = {{Plane{}}}, .emitters = {burst_of(count)}};
    setup.snow = Snow{.size = 4, .cells = 64, .flake_volume = flake_volume, .spread = 0.15};
    Emitter& flakes = setup.emitters[0];
    flakes.position = Vec3(0, 3, 0);
    flakes.shape = BoxShape{{width, 0, width}};
    flakes.velocity = VectorValue({0, -4, 0});
    flakes.response = Kill{};
    return setup;
}

SnowCover cover_at(const SimulationSetup& setup, double time) {
    Simulation simulation(setup);
    simulation.advance_to(time);
    return *simulation.snow();
}

uint64_t total_units(const SnowCover& cover) {
    return std::accumulate(cover.depths().begin(), cover.depths().end(), int64_t{0});
}

double total_volume(const SnowCover& cover) {
    return static_cast<double>(total_units(cover)) * SnowCover::depth_unit * std::pow(cover.terrain().cell_width(), 2);
}

double ground_depth(const SnowCover& cover, double x, double z) {
    const SnowTerrain& terrain = cover.terrain();
    return static_cast<double>(cover.depths()[terrain.index_of(terrain.cell_at({x, 0, z}))]) * SnowCover::depth_unit;
}

double raised_depth(const SnowCover& cover, double x, double z) {
    const SnowTerrain& terrain = cover.terrain();
    const int raised = terrain.raised_at(terrain.cell_at({x, 0, z}));
    if (raised == SnowTerrain::none) return 0;
    return static_cast<double>(cover.depths()[terrain.cell_count() + raised]) * SnowCover::depth_unit;
}

TEST(Snow, ConservesVolume) {
    for (const Response& response : {Response(Kill{}), Response(Stick{})}) {
        auto setup = snowfall_setup(50'000, 3);
        setup.emitters[0].response = response;
        setup.colliders.push_back({Box{{-0.7, 1, 0}, {0.4, 0.1, 1}}});
        setup.colliders.push_back({Sphere{{0.7, 0.5, 0}, 0.5}});
        for (const double time : {1, 10}) {
            const SnowCover cover = cover_at(setup, time);
            EXPECT_EQ(total_units(cover), 50'000 * cover.units_per_flake(1));
            EXPECT_NEAR(total_volume(cover), 50'000 * flake_volume, 1e-9);
        }
    }
}

TEST(Snow, WhatMissesTheMapOrLiesTooDeepIsCounted) {
    auto setup = snowfall_setup(100'000, 8);
    setup.snow->deepest = 0.1;
    const SnowCover cover = cover_at(setup, 2);
    const auto [landed, off_map, blown_away] = cover.balance();
    EXPECT_EQ(landed, 100'000 * cover.units_per_flake(1));
    EXPECT_EQ(landed, total_units(cover) + off_map + blown_away);
    EXPECT_NEAR(static_cast<double>(off_map) / static_cast<double>(landed), 0.75, 0.01);
    // 0.156 m has fallen.
    EXPECT_NEAR(total_volume(cover), 4 * 4 * 0.1, 0.03);
    EXPECT_EQ(std::ranges::max(cover.depths()), std::llround(0.1 / SnowCover::depth_unit));
}

TEST(Snow, OnlyAffectedFlakesThatStopAccumulate) {
    auto setup = snowfall_setup(100, 1);
    setup.emitters[0].response = Bounce{};
    EXPECT_EQ(cover_at(setup, 2).balance().landed, 0);
    setup.emitters[0].response = Kill{};
    setup.snow->affects.names = {{"other"}};
    EXPECT_EQ(cover_at(setup, 2).balance().landed, 0);
}

TEST(Snow, LiesOnAPlacedTableAndLeavesTheGroundUnderItBare) {
    auto setup = snowfall_setup(400'000, 4);
    setup.snow->flake_volume = 2e-6;
    const double fallen = 400'000 * 2e-6 / 16;
    setup.colliders.push_back({.geometry = Box{{0, 1, 0}, {1.5, 0.1, 1.5}}, .motion = {.offset = Vec3(1, 0, 0)}});
    const SnowCover cover = cover_at(setup, 2);
    EXPECT_EQ(ground_depth(cover, 1, 0), 0);
    EXPECT_NEAR(raised_depth(cover, 1, 0), fallen, 0.12 * fallen);
    EXPECT_NEAR(ground_depth(cover, -0.5, 0), fallen, 0.12 * fallen);
    EXPECT_EQ(raised_depth(cover, -0.5, 0), 0);
}

TEST(Snow, CapsASphereOnlyWhereItIsWithinTheAngleOfRepose) {
    auto setup = snowfall_setup(50'000, 3);
    setup.snow->repose = 30;
    setup.colliders.push_back({Sphere{{0, 1, 0}, 1}});
    const SnowCover cover = cover_at(setup, 2);
    EXPECT_GT(raised_depth(cover, 0.4, 0), 0);
    EXPECT_EQ(raised_depth(cover, 0.6, 0), 0);  // sin 30° is 0.5
}

TEST(Snow, APileSlumpsIntoAConeAtTheAngleOfRepose) {
    auto setup = snowfall_setup(5000, 0);
    setup.snow->repose = 35;
    const SnowCover cover = cover_at(setup, 60);
    const double slope = std::tan(35 * std::numbers::pi / 180);
    const double height = std::cbrt(3 * 5000 * flake_volume * slope * slope / std::numbers::pi);
    for (const double radius : {0.25, 0.5, 0.75}) {
        EXPECT_NEAR(ground_depth(cover, radius + 0.01, 0.01), height - radius * slope, 0.01) << radius;
    }
    EXPECT_EQ(ground_depth(cover, 1.5, 0), 0);
}

TEST(Snow, IsAsDeepAtAnyDetail) {
    auto setup = snowfall_setup(4000, 3);
    for (const double detail : {0.1, 1.0, 7.0}) {
        setup.detail = detail;
        EXPECT_NEAR(total_volume(cover_at(setup, 1)), 4000 * flake_volume, 1e-5) << detail;
    }
}

TEST(Snow, IsTheSameForAnyThreadsInstructionSetFrameRateAndSeek) {
    auto setup = snowfall_setup(0, 3);
    setup.emitters[0].rate = 20'000;
    setup.emitters[0].velocity = VelocityCone{{0.3, -1, 0}, 20, 5};
    setup.colliders.push_back({Sphere{{0.7, 0.5, 0}, 0.5}});
    const SnowCover expected = cover_at(setup, 2.03);
    ASSERT_GT(total_units(expected), 0);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        const ThreadLimit one(1);
        EXPECT_TRUE(std::ranges::equal(cover_at(setup, 2.03).depths(), expected.depths())) << name;
    }
    cap_instruction_set("");
    for (const double fps : {7.0, 144.0}) {
        Simulation simulation(setup);
        for (int frame = 0; frame / fps < 2.03; ++frame) simulation.advance_to(frame / fps);
        simulation.advance_to(2.03);
        EXPECT_TRUE(std::ranges::equal(simulation.snow()->depths(), expected.depths())) << fps;
    }
}

TEST(Snow, ACopyIsACheckpointThatOutlivesClearing) {
    Simulation simulation(snowfall_setup(1000, 3));
    simulation.advance_to(1);
    const SnowCover checkpoint = *simulation.snow();
    simulation.snow()->clear();
    simulation.advance_to(2);
    EXPECT_EQ(total_units(*simulation.snow()), 0);
    *simulation.snow() = checkpoint;
    simulation.advance_to(3);
    EXPECT_NEAR(total_volume(*simulation.snow()), 1000 * flake_volume, 1e-9);
}

}  // namespace
}  // namespace plume
