#include <numbers>

#include "sim/air/volume/gas_support.h"

namespace plume {
namespace {

TEST(GasTransport, SmokeIsKeptInAClosedBox) {
    for (const int subdivide : {1, 2, 3}) {
        Air air = smoke_puff();
        air.size = Vec3(2.0);
        air.sources[0].heat = 8;
        air.volume = VolumeSettings{.subdivide = subdivide, .dissipation = 0.0};
        Simulation simulation(
            {.steps_per_second = 30, .forces = {{air}}, .colliders = {{.geometry = Box{.size = Vec3(1.6)}}}});
        const auto simulated = [&] {
            return moments_of({.voxels = std::make_shared<SparseGrid>(*simulation.air_boxes()[0]->gas())}).total;
        };
        const double drawn_before = moments_of(volume_at(simulation, 0.2)).total;
        const double before = simulated();
        const GasMoments drawn = moments_of(volume_at(simulation, 4));
        EXPECT_GT(drawn.centre.y, 0.1) << "it has not risen";
        EXPECT_NEAR(simulated() / before, 1, 0.03) << subdivide;
        // The billow noise is not conservative, and in this small puff it moves whole cells.
        EXPECT_NEAR(drawn.total / drawn_before, 1, subdivide == 1 ? 0.08 : 0.04) << subdivide;
    }
}

TEST(GasTransport, SmokeThinsExponentially) {
    Air air = smoke_puff();
    air.volume->dissipation = 0.7;
    Simulation simulation({.forces = {{air}}});
    const double before = moments_of(volume_at(simulation, 0.1)).total;
    EXPECT_NEAR(before, 4 * 4 * std::numbers::pi / 3 * 0.027, 0.05);
    EXPECT_NEAR(moments_of(volume_at(simulation, 1.1)).total / before, std::exp(-0.7), 1e-3);
}

TEST(GasTransport, WindCarriesSmokeWithoutBlurringItEvenBetweenSteps) {
    for (const int subdivide : {1, 2, 3, 4}) {
        Air air = smoke_puff();
        air.volume->subdivide = subdivide;
        const Vec3 wind(0.9, -0.5, 0.7);
        Simulation simulation({.steps_per_second = 10, .forces = {{air}, {Wind{.velocity = wind}}}});
        const GasMoments before = moments_of(volume_at(simulation, 0.1));
        const GasMoments after = moments_of(volume_at(simulation, 0.63));
        EXPECT_TRUE(near(after.centre - before.centre, 0.53 * wind, 0.01)) << subdivide;
        EXPECT_NEAR(after.total / before.total, 1, 0.01);
        EXPECT_NEAR(after.peak, 4, 0.2);
    }
}

TEST(GasTransport, TurbulenceMovesSmokeAsItMovesParticles) {
    Air air = smoke_puff();
    air.cell = 0.06;
    const Turbulence turbulence{.keys = {{-1, 0.4, {0.6, 0, 0}}, {1, 0.8, {0, 0.2, 0}}},
                                .core = {.fraction = 0},
                                .eddy_size = 0.8,
                                .octaves = 2};
    const Emitter tracers{.name = "p", .shape = SphereShape{0.3}, .bursts = {{0.1, 5000}}, .life = 9, .drag = 1000};
    NumberValue after_the_puff;
    static_cast<Value&>(after_the_puff) =
        curve_over(CurveInput::time, {{0, Vec3(0.0)}, {0.1, Vec3(1.0)}}, Interpolation::step);
    Simulation simulation({.forces = {{air}, {.kind = turbulence, .strength = after_the_puff}}, .emitters = {tracers}});
    const Volume volume = volume_at(simulation, 0.8);
    Vec3 mean(0.0);
    double density_there = 0;
    for (const Particle& particle : particles_of(simulation)) {
        mean += particle.position / 5000.0;
        const Vec3 voxel(glm::inverse(volume.voxel_to_world) * glm::dvec4(particle.position, 1));
        density_there += volume.voxels->sample(voxel, VolumeChannel::density) / 5000;
    }
    EXPECT_GT(glm::length(mean), 0.1);
    EXPECT_TRUE(near(moments_of(volume).centre, mean, 0.02));
    EXPECT_GT(density_there, 0.7 * 4);
}

TEST(GasTransport, AForceThatNamesOnlyEmittersLeavesTheGasAlone) {
    const auto drift = [](const std::string& name) {
        const Force turbulence{.kind = Turbulence{.keys = {{0, 0, {1, 0, 0}}}}, .affects = {std::vector{name}}};
        Simulation simulation({.forces = {{smoke_puff(), "air"}, turbulence}, .emitters = {burst_of(1)}});
        const double start = moments_of(volume_at(simulation, 0.1)).centre.x;
        return moments_of(volume_at(simulation, 0.5)).centre.x - start;
    };
    EXPECT_NEAR(drift("p"), 0, 1e-6);
    EXPECT_NEAR(drift("air"), 0.4, 0.01);
}

TEST(GasTransport, AThinSlantedWallIsTightInAGustyWind) {
    Air air = smoke_puff();
    air.sources[0].strength = 1;
    air.sources[0].heat = 6;
    air.volume->wildness = 1;
    const Vec3 normal = glm::normalize(Vec3(0.3, 1, -0.2));
    Wind wind{.velocity = {0, 0.3, 0}};
    wind.gust.velocity = {0.2, 0.5, 0};
    Simulation simulation({.steps_per_second = 30,
                           .forces = {{air}, {wind}, {Turbulence{.eddy_size = 0.4}}},
                           .colliders = {{.geometry = Plane{.center = 0.6 * normal, .normal = normal}}}});
    const Volume volume = volume_at(simulation, 2);
    const auto total_between = [&](double low, double high) {
        const auto is_between = [&](const Vec3& at) {
            return glm::dot(at, normal) > low && glm::dot(at, normal) < high;
        };
        return moments_of(volume, VolumeChannel::density, is_between).total;
    };
    EXPECT_GT(total_between(0.5, 0.6), 0.05 * moments_of(volume).total);
    EXPECT_EQ(total_between(0.601, 9), 0);
}

TEST(GasTransport, AMovingWallPushesSmokeAhead) {
    Collider piston{.geometry = Plane{.center = {-0.5, 0, 0}, .normal = {1, 0, 0}}};
    static_cast<Value&>(piston.motion.offset) =
        curve_over(CurveInput::time, {{0.1, Vec3(0.0)}, {0.9, Vec3(0.8, 0, 0)}});
    const Collider pipe{.geometry = Tube{.path = {{-2, 0, 0}, {2, 0, 0}}, .radius = 0.6}};
    Simulation simulation({.forces = {{smoke_puff()}}, .colliders = {piston, pipe}});
    const Volume volume = volume_at(simulation, 0.9);
    EXPECT_NEAR(moments_of(volume).centre.x, 0.8, 0.15);
    const auto is_behind = [](const Vec3& at) { return at.x < 0.3; };
    EXPECT_LT(moments_of(volume, VolumeChannel::density, is_behind).total, 0.01 * moments_of(volume).total);
}

TEST(GasTransport, SmokeDissolvesBeforeTheSideOfTheBox) {
    Air air = smoke_puff();
    air.sources[0].strength = 1;
    Simulation simulation({.steps_per_second = 30, .forces = {{air}, {Wind{.velocity = {2, 0, 0}}}}});
    const Volume volume = volume_at(simulation, 2);
    const auto peak_beyond = [&](double x) {
        return moments_of(volume, VolumeChannel::density, [x](const Vec3& at) { return at.x > x; }).peak;
    };
    EXPECT_NEAR(peak_beyond(0.9), 4, 0.2);
    EXPECT_LT(peak_beyond(1.45), 0.1 * 4);
}

TEST(GasTransport, ColorsMixInProportionToTheirSmoke) {
    Air air = smoke_puff();
    air.sources = {air.sources[0], air.sources[0]};
    air.sources[0].position = Vec3(-0.5, 0, 0);
    air.sources[0].color = Color{{1, 0, 0}};
    air.sources[1].position = Vec3(0.5, 0, 0);
    air.volume->color = Color{{0, 0.5, 1}};
    Simulation simulation({.forces = {{air}, {Wind{.velocity = {0, 1, 0}}}}});
    const Volume volume = volume_at(simulation, 0.5);
    const auto albedo_at = [&](const Vec3& position) {
        const Vec3 voxel(glm::inverse(volume.voxel_to_world) * glm::dvec4(position, 1));
        return Vec3(volume.voxels->sample(voxel, VolumeChannel::red),
                    volume.voxels->sample(voxel, VolumeChannel::green),
                    volume.voxels->sample(voxel, VolumeChannel::blue));
    };
    EXPECT_TRUE(near(albedo_at({-0.5, 0.45, 0}), {1, 0, 0}, 0.01));
    EXPECT_TRUE(near(albedo_at({0.5, 0.45, 0}), {0, 0.5, 1}, 0.01));
}

TEST(GasTransport, MemoryFollowsTheGasAndNotTheBox) {
    Air air = smoke_puff();
    air.cell = 0.05;
    air.sources[0].radius = 0.5;
    air.volume->dissipation = 3.0;
    Simulation simulation({.steps_per_second = 5, .forces = {{air}}});
    simulation.advance_to(0.2);
    const air::GasGrid& gas = *simulation.air_boxes()[0]->gas();
    const double voxels_in_ball = 4 * std::numbers::pi / 3 * 20 * 20 * 20;
    EXPECT_LT(static_cast<double>(gas.bytes()), 3 * sizeof(float) * voxels_in_ball);
    simulation.advance_to(4);
    EXPECT_EQ(gas.brick_count(), 0U);
}

}  // namespace
}  // namespace plume
