#include "splat/volume/light/volume_light.h"

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "core/parallel.h"
#include "splat/splat_fixture.h"
#include "splat/volume/emission.h"
#include "splat/volume/light/volume_fire.h"

namespace plume {
namespace {

/// A cube of voxels about the world's origin. `fill` maps a position in the world to the density and the temperature.
/// Only the bricks that hold something are stored.
template <class Fill>
Volume make_volume(int side, const glm::dmat4& transform, int channels, const Fill& fill) {
    Volume volume{.voxel_to_world = glm::translate(transform, Vec3(0.5 - 0.5 * side)),
                  .material = {.albedo = glm::vec3(1)}};
    auto grid = std::make_shared<SparseGrid>(glm::ivec3(side), channels);
    for (int index = 0; index < side * side * side; ++index) {
        const glm::ivec3 voxel(index % side, index / side % side, index / side / side);
        const Vec2 values = fill(Vec3(volume.voxel_to_world * glm::dvec4(voxel, 1)));
        if (values.x == 0) continue;
        const int32_t brick = grid->find_or_add(voxel / brick_side);
        for (int channel = 0; channel < std::min(channels, 2); ++channel)
            grid->brick(brick, channel)[Brick::offset_of(voxel)] = static_cast<float>(values[channel]);
    }
    volume.voxels = grid;
    return volume;
}

const glm::dmat4 unit_voxels(1.0);
/// Rotated, mirrored and unevenly scaled.
const glm::dmat4 skewed_voxels = glm::scale(glm::rotate(unit_voxels, 1.9, Vec3(0.3, -0.2, 1)), Vec3(0.9, -1.2, 1));

/// The edge is one voxel wide, so that the voxels hold the ball's true mass.
double ball(const Vec3& point, double radius) {
    return std::clamp(radius + 0.5 - glm::length(point), 0.0, 1.0);
}
Volume smoke_ball(double radius, double density, const glm::dmat4& transform = unit_voxels) {
    return make_volume(48, transform, 1, [=](const Vec3& point) { return Vec2(density * ball(point, radius), 0); });
}
Volume moved(Volume volume, const Vec3& offset) {
    volume.voxel_to_world[3] += glm::dvec4(offset, 0);
    return volume;
}

/// With no light on, and single isotropic scattering, so that white smoke shows the transmittance.
struct VolumeLightFixture {
    LightingEnvironment environment{
        .lights = {.sun = {.intensity = 0}, .sky = {Vec3(0.0)}, .smoke = {.anisotropy = 0, .multiple_scattering = 0}}};
    View view{Camera{.position = Vec3(0, 0, 200), .target = Vec3(0.0), .ortho_height = 100}, {100, 100}, 0};
    VolumeLight light;

    void set_sun(const Vec3& direction) { environment.lights.sun = {.direction = direction, .intensity = 1}; }
    void update(std::vector<Volume> volumes, double time = 0, std::span<const GridVolume> particles = {}) {
        light.prepare(std::move(volumes), environment, view, particles.empty());
        light.shade(environment, time, {}, particles);
    }
    double red_at(const Vec3& point, size_t volume = 0) const {
        const LitVolume& lit = light.volumes()[volume];
        return lit.scattered.sample(glm::inverse(lit.volume.voxel_to_world) * glm::dvec4(point, 1), 0);
    }
};

const std::array<Vec3, 7> test_directions{
    {{0, 1, 0}, {-1, 0, 0}, {0, 0.02, 1}, {1, 1, 1}, {-0.5, 0.7, 0.5}, {1, -0.3, 0.6}, {0.4, -0.2, -1}}};

TEST(VolumeLight, SunlightInASlabFollowsBeerLambertFromAnyDirection) {
    constexpr double density = 0.1;
    for (const glm::dmat4& transform : {unit_voxels, skewed_voxels}) {
        for (const Vec3& direction : test_directions) {
            const Vec3 to_sun = glm::normalize(direction);
            const Vec3 normal = glm::normalize(to_sun + 0.5 * tangent_to(to_sun));
            Volume slab = make_volume(48, transform, 1, [&](const Vec3& point) {
                return Vec2(0.5 * density * ball(normal * glm::dot(point, normal), 8), 0);
            });
            slab.material.density_scale = 4;
            VolumeLightFixture fixture;
            fixture.set_sun(direction);
            fixture.environment.lights.smoke.shadow_density = 0.5;
            fixture.update({slab});
            for (const double depth : {3.0, 8.0, 13.0}) {
                const double expected = std::exp(-density * depth / glm::dot(normal, to_sun));
                EXPECT_NEAR(fixture.red_at(normal * (8 - depth)), expected, 0.015 * expected);
            }
        }
    }
}

TEST(VolumeLight, AShadowStaysSharpAcrossEmptyBricks) {
    const Vec3 to_sun = glm::normalize(Vec3(0.45, 1, -0.3));
    const Vec3 side = tangent_to(to_sun);
    VolumeLightFixture fixture;
    fixture.set_sun(to_sun);
    fixture.update({make_volume(96, unit_voxels, 1, [&](const Vec3& point) {
        return Vec2(0.1 * ball(point - 38.0 * to_sun, 6) + 1e-5 * ball(point + 38.0 * to_sun, 12), 0);
    })});
    EXPECT_NEAR(fixture.red_at(-38.0 * to_sun), std::exp(-1.2), 0.015);
    EXPECT_GT(fixture.red_at(-38.0 * to_sun + 8.0 * side), 0.98);
}

TEST(VolumeLight, ALampFollowsTheInverseSquareAndBeerLambert) {
    constexpr double density = 0.05;
    for (const glm::dmat4& transform : {unit_voxels, skewed_voxels}) {
        VolumeLightFixture fixture;
        const Volume volume = smoke_ball(18, density, transform);
        fixture.environment.lights.points = {{.position = Vec3(0.5), .intensity = 100, .radius = 0.01}};
        fixture.update({volume});
        for (const Vec3& direction : test_directions) {
            const double expected = 100 * std::exp(-density * 14) / (14 * 14);
            EXPECT_NEAR(fixture.red_at(0.5 + 14.0 * glm::normalize(direction)), expected, 0.08 * expected);
        }
        for (const Vec3& direction : test_directions) {
            VolumeLightFixture outside;
            outside.environment.lights.points = {{.position = 60.0 * glm::normalize(direction), .intensity = 3600}};
            outside.update({volume});
            EXPECT_NEAR(outside.red_at(Vec3(0.0)), std::exp(-density * 18), 0.025);
        }
    }
}

TEST(VolumeLight, ThinSmokeGetsTheSameAmbientLightAsAParticle) {
    for (const glm::dmat4& transform : {unit_voxels, skewed_voxels}) {
        VolumeLightFixture fixture;
        fixture.environment.lights.sky = {Vec3(0.4)};
        fixture.environment.ground_albedo = Vec3(0.5);
        fixture.update({smoke_ball(16, 1e-5, transform)});
        EXPECT_NEAR(fixture.red_at({3, 1, -5}), 0.4 + 0.5 * 0.5 * 0.4, 1e-3);
    }
}

TEST(VolumeLight, SkylightIsBrightestOnTopAndDimInACrease) {
    for (const glm::dmat4& transform : {unit_voxels, skewed_voxels}) {
        VolumeLightFixture fixture;
        fixture.environment.lights.sky = {Vec3(1.0)};
        fixture.update({make_volume(48, transform, 1, [](const Vec3& point) {
            return Vec2(ball({std::abs(point.x) - 9, point.y, point.z}, 10), 0);
        })});
        EXPECT_GT(fixture.red_at({9, 10, 0}), 1.5 * fixture.red_at({9, -10, 0}));
        EXPECT_GT(fixture.red_at({9, 10, 0}), 1.5 * fixture.red_at({0, 4.4, 0}));
        EXPECT_GT(fixture.red_at({9, 0, 10}), 1.3 * fixture.red_at({0, 0, 4.4}));
    }
}

TEST(VolumeLight, TheShadowOnTheWorldHasTheOpticalDepthOfTheChord) {
    for (const Vec3& direction : test_directions) {
        VolumeLightFixture fixture;
        fixture.set_sun(direction);
        const Vec3 behind = -70.0 * glm::normalize(direction);
        // The second volume reads the same grid as the ground does.
        fixture.update({smoke_ball(16, 0.04, skewed_voxels), moved(smoke_ball(22, 1e-5), behind)});
        EXPECT_NEAR(fixture.red_at(behind, 1), std::exp(-0.04 * 32), 0.015);
        EXPECT_GT(fixture.red_at(behind + 21.0 * tangent_to(glm::normalize(direction)), 1), 0.98);
    }
}

TEST(VolumeLight, ParticlesShadeIt) {
    VolumeLightFixture fixture;
    fixture.set_sun({0, 1, 0});
    const LightGrid grid{.first = {-8, 40, -8}, .count = {16, 4, 16}};
    const ScalarVolume depths(grid.point_count(), 0.7F);
    fixture.update({smoke_ball(20, 1e-5)}, 0, std::array{GridVolume(grid, depths)});
    EXPECT_NEAR(fixture.red_at(Vec3(0.0)), std::exp(-0.7), 1e-3);
    EXPECT_NEAR(fixture.red_at({14, 0, 0}), 1, 1e-3);
}

TEST(VolumeLight, StaticAndMovingSolidsShadeWhatIsBehindThem) {
    const auto roof = [](double x) {
        return Facets{Facet::quad({x - 5, 6, -30}, {x + 5, 6, -30}, {x + 5, 6, 30}, {x - 5, 6, 30})};
    };
    VolumeLightFixture fixture;
    fixture.set_sun({0, 1, 0});
    fixture.environment.occluders = roof(-12);
    RigidMotion motion;
    motion.offset = Vec3(12, 0, 0);
    fixture.environment.moving_occluders.push_back({roof(0), AnimatedTransform(motion)});
    fixture.update({smoke_ball(22, 1e-5)});
    for (const double x : {-12.0, 12.0}) {
        EXPECT_NEAR(fixture.red_at({x, 0, 0}), 0, 0.01);
        EXPECT_NEAR(fixture.red_at({x, 10, 0}), 1, 0.01);
    }
    EXPECT_NEAR(fixture.red_at(Vec3(0.0)), 1, 0.01);
}

/// Opaque gas at this temperature has a red radiance of 1.
constexpr double unit_heat = unit_glow_kelvin - ambient_kelvin;

TEST(VolumeLight, AnEmittingBallHasTheIntensityOfItsSurface) {
    constexpr double radius = 16;
    for (const double density : {0.001, 0.06, 1.0}) {
        VolumeLightFixture fixture;
        fixture.environment.lights.fire = 2;
        const auto fill = [=](const Vec3& point) { return Vec2(density * ball(point, radius), unit_heat); };
        fixture.update({moved(make_volume(48, skewed_voxels, 3, fill), {5, 6, 7})});
        // The mean opacity of a sphere's disc.
        const double depth = 2 * radius * density;
        const double opacity = 1 - 2 * (1 - (1 + depth) * std::exp(-depth)) / (depth * depth);
        const SphereLight light = merge_lights(fixture.light.fires());
        EXPECT_NEAR(light.intensity.r / (2 * radius * radius * opacity), 1, 0.05) << density;
        EXPECT_LT(glm::distance(light.position, Vec3(5, 6, 7)), 0.3);
    }
}

TEST(VolumeLight, SootHidesAFireFromTheScene) {
    const auto intensity = [](double soot) {
        VolumeLightFixture fixture;
        fixture.update({make_volume(48, unit_voxels, 3, [=](const Vec3& point) {
            return glm::length(point) < 3 ? Vec2(1, unit_heat) : Vec2(soot * ball(point, 20), 0);
        })});
        return merge_lights(fixture.light.fires()).intensity.r;
    };
    EXPECT_NEAR(intensity(0.1) / intensity(0), std::exp(-0.1 * 17), 0.025);
}

TEST(VolumeLight, FireLightsSmokeNearAndFar) {
    VolumeLightFixture fixture;
    fixture.update({make_volume(64, unit_voxels, 3, [](const Vec3& point) {
        return glm::distance(point, {0, -24, 0}) < 5 ? Vec2(5, unit_heat) : Vec2(1e-5, 0);
    })});
    EXPECT_NEAR(fixture.red_at({0, 26, 0}), 25.0 / 2500, 0.0015);
    // Nearer by, the glow is only approximate, but no ray of it stands out.
    for (const double distance : {8.0, 14.0, 24.0}) {
        const double above = fixture.red_at({0, distance - 24, 0});
        EXPECT_NEAR(std::log2(above * (distance * distance + 25) / 25), 0, 1.5) << distance;
        for (const Vec3& direction : {Vec3(0, 1, 0), Vec3(1, 1, 0), Vec3(1, 1, 1), Vec3(1, 0, 0), Vec3(-1, 0.4, 0.5)}) {
            const double light = fixture.red_at(Vec3(0, -24, 0) + distance * glm::normalize(direction));
            EXPECT_NEAR(std::log2(light / above), 0, 0.75) << distance;
        }
    }
}

TEST(VolumeLight, ALongFireGivesLightsAlongItsLength) {
    const Vec3 axis = glm::normalize(Vec3(1, 0.5, -2));
    std::vector<SphereLight> line;
    for (int step = -50; step <= 50; ++step) line.push_back({axis * (0.1 * step), Vec3(1.0), 0.1});
    const std::vector<SphereLight> parts = split_lights(line, 3);
    ASSERT_EQ(parts.size(), 3U);
    EXPECT_NEAR(merge_lights(parts).intensity.r, 101, 1e-9);
    EXPECT_GT(std::abs(glm::dot(parts[2].position - parts[0].position, axis)), 6);
    for (const SphereLight& part : parts) EXPECT_LT(part.radius, 1.5);
}

/// A simulated ball of gas above a small white particle.
SplatFixture particle_under_gas(AirSource source) {
    SplatFixture fixture;
    fixture.scene.world.lights = {.sun = {.direction = {0, 1, 0}, .intensity = 1},
                                  .sky = {Vec3(0.0)},
                                  .smoke = {.anisotropy = 0, .multiple_scattering = 0}};
    source.position = Vec3(0, 20, 0);
    source.radius = 12;
    source.noise = 0;
    const Air air{.center = {0, 20, 0}, .size = Vec3(48.0), .cell = 2, .sources = {source}, .volume = VolumeSettings{}};
    fixture.setup.forces.push_back({.kind = air});
    Look look = square_look(4, Vec3(1.0));
    look.draw = Sprite{BuiltInTexture::square, {.blend = BlendMode::add, .lit = true}};
    fixture.add(look, {0, -30, 0});
    return fixture;
}

TEST(VolumeLight, SimulatedSmokeShadesAParticle) {
    EXPECT_NEAR(particle_under_gas({.smoke = 0.04}).draw(0.1).light_at(0, -30).r, std::exp(-0.04 * 24), 0.05);
}

TEST(VolumeLight, SimulatedFireLightsAParticleAndTheWorld) {
    SplatFixture fixture = particle_under_gas({.fuel = 0.2});
    fixture.scene.world.lights.sun.intensity = 0;
    Simulation simulation(fixture.setup);
    simulation.advance_to(0.2);
    SplatBuilder builder(fixture.scene);
    builder.build(simulation, 0.2);
    const SphereLight fire = merge_lights(builder.dynamic_lighting().fires);
    EXPECT_LT(glm::distance(fire.position, Vec3(0, 20, 0)), 3);
    ASSERT_GT(fire.intensity.r, 1);
    const double expected = fire.intensity.r / (50 * 50 + fire.radius * fire.radius);
    EXPECT_NEAR(fixture.draw(0.2).light_at(0, -30).r, expected, 0.2 * expected);
}

TEST(VolumeLight, HasTheSameBitsOnAnyThreadsAndAfterOtherFrames) {
    const Volume fire = make_volume(40, skewed_voxels, 3, [](const Vec3& point) {
        return Vec2(ball(point, 14) * (1.1 + std::sin(point.x)), 1200 + 40 * point.y);
    });
    const auto draw = [&](int threads, const std::vector<Volume>& earlier) {
        const ThreadLimit limit(threads);
        VolumeLightFixture fixture;
        fixture.environment.lights = {.points = {{.position = {3, 20, 1}}}};
        fixture.update(earlier);
        fixture.update({fire});
        const SparseGrid& scattered = fixture.light.volumes()[0].scattered;
        std::vector<double> values{merge_lights(fixture.light.fires()).intensity.r};
        for (size_t brick = 0; brick < scattered.brick_count(); ++brick)
            values.insert(values.end(), scattered.brick(brick, 1).begin(), scattered.brick(brick, 1).end());
        return values;
    };
    const std::vector<double> first = draw(1, {});
    EXPECT_TRUE(first == draw(4, {smoke_ball(20, 1), fire}));
    EXPECT_TRUE(first == draw(2, {moved(fire, Vec3(1.0))}));
    EXPECT_TRUE(first == draw(2, {fire}));
}

}  // namespace
}  // namespace plume
