#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "splat/light/sweep.h"
#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(SmokeLight, SweptOpticalDepthThroughASlabIsDensityTimesPathLength) {
    const LightGrid grid{.count = {48, 48, 48}};
    for (int axis = 0; axis < 3; ++axis) {
        // Ten cells thick, across `axis`.
        ScalarVolume density(grid.point_count());
        const glm::ivec3 strides = grid.strides();
        for (size_t point = 0; point < density.size(); ++point) {
            const size_t position = point / strides[axis] % 48;
            density[point] = position >= 19 && position < 29 ? 0.1F : 0;
        }
        for (const int side : {-1, 1}) {
            for (Vec3 to_light : {Vec3(0.0), Vec3(0.3, -0.45, 0.2)}) {
                to_light[axis] = side;
                ScalarVolume depth;
                sweep_optical_depth(grid, density, {glm::normalize(to_light)}, depth);
                const int middle = 24 * (strides.x + strides.y + strides.z);
                EXPECT_NEAR(depth.at(middle + 8 * side * strides[axis]), 0, 1e-6);
                EXPECT_NEAR(depth.at(middle - 8 * side * strides[axis]), glm::length(to_light), 1e-4);
            }
        }
    }
}

TEST(SmokeLight, SunlightThroughAUniformSlabFollowsBeerLambert) {
    // Black smoke from y = -20 to 20, seen from the side. Additive white probes measure the light inside it.
    constexpr double extinction = 0.05;
    const auto light_at = [](double y, double shadow, double detail) {
        SplatFixture fixture{{.detail = detail}};
        fixture.scene.world.lights = {.sun = {.direction = {0, 1, 0}},
                                      .sky = {Vec3(0.0)},
                                      .smoke = {.shadow_density = shadow, .anisotropy = 0, .multiple_scattering = 0}};
        const Vec3 slab(40, 40, 20);
        const auto count = std::lround(extinction * slab.x * slab.y * slab.z / 0.04);
        fixture.add({.size = 1,
                     .color = Color{Vec3(0.0)},
                     .alpha = 0.04,
                     .draw = Sprite{.texture = BuiltInTexture::square, .material = {.lit = true}}},
                    Vec3(0.0), count, slab);
        fixture.add({.size = 1, .draw = Sprite{.material = {BlendMode::add, true}}}, {0, y, 0}, 400, {30, 0, 10});
        return fixture.draw().total();
    };
    for (const double detail : {1.0, 3.0}) {
        for (const double y : {25.0, 10.0, -10.0, -25.0}) {
            const double path = std::clamp(20 - y, 0.0, 40.0);
            EXPECT_NEAR(std::log(light_at(y, 0, detail) / light_at(y, 1, detail)), extinction * path, 0.04) << y;
        }
    }
}

/// Black smoke in a box, with an optical depth of 1 from top to bottom.
Emitter& add_slab(SplatFixture& fixture, const Vec3& center, const Vec3& size) {
    constexpr int64_t count = 8000;
    constexpr double alpha = 0.1;
    return fixture.add({.size = std::sqrt(size.x * size.z / (count * alpha)),
                        .color = Color{Vec3(0.0)},
                        .alpha = alpha,
                        .draw = Sprite{.texture = BuiltInTexture::square, .material = {.lit = true}}},
                       center, count, size);
}

/// Additive white particles, which show the light where they are.
Emitter& add_probes(SplatFixture& fixture, const Vec3& center, double width) {
    return fixture.add({.size = width / 4, .alpha = 0.05, .draw = Sprite{.material = {BlendMode::add, true}}}, center,
                       200, {width, 0, width});
}

/// Looks from the origin down the Z axis, under a vertical sun.
SplatFixture sunlit(double fov, double target_depth) {
    SplatFixture fixture;
    fixture.scene.camera = {.position = Vec3(0.0), .target = Vec3(0, 0, -target_depth), .fov = fov};
    fixture.scene.world.lights = {
        .sun = {.direction = {0, 1, 0}}, .sky = {Vec3(0.0)}, .smoke = {.anisotropy = 0, .multiple_scattering = 0}};
    return fixture;
}

/// Adds a slab `unit` wide with probes just under it. It is thin, so a coarse grid would put them inside it.
void add_subject(SplatFixture& fixture, const Vec3& center, double unit) {
    add_slab(fixture, center + Vec3(0, 0.15 * unit, 0), Vec3(1, 0.1, 1) * unit);
    add_probes(fixture, center, 0.5 * unit);
}

double optical_depth_at_probes(SplatFixture fixture, double time = 0) {
    fixture.scene.world.lights.smoke.shadow_density = 1;
    const double shadowed = fixture.draw(time).total();
    fixture.scene.world.lights.smoke.shadow_density = 0;
    return std::log(fixture.draw(time).total() / shadowed);
}

TEST(SmokeCascades, ShadowsAreTheSameAtAnyDistanceAndBetweenCascades) {
    for (const double depth : {1.5, 3.0, 5.2, 8.0, 11.5, 12.5, 13.5, 14.5, 16.0, 33.0, 900.0}) {
        SplatFixture fixture = sunlit(40, 10);
        add_subject(fixture, {0, 0, -depth}, 0.35 * depth);
        EXPECT_NEAR(optical_depth_at_probes(fixture), 1, 0.07) << depth;
    }
}

TEST(SmokeCascades, AStrayParticleChangesNothingInAnyLens) {
    for (const double fov : {0.0, 5.0, 40.0, 100.0}) {
        SplatFixture fixture = sunlit(fov > 0 ? fov : 40, 3);
        if (fov == 0) fixture.scene.camera.ortho_height = 2;
        const double height = View(fixture.scene.camera, frame, 0).height_at(30);
        add_subject(fixture, {0, 0, -30}, 0.4 * height);
        for (const Vec3& position : {Vec3(0, 0, -500), Vec3(0, 0, 20), Vec3(0, 0, -0.5), Vec3(1e6, 0, 0)}) {
            SplatFixture with_stray = fixture;
            with_stray.add({.size = 1e-4, .color = Color{Vec3(0.0)}, .draw = Sprite{.material = {.lit = true}}},
                           position);
            EXPECT_NEAR(optical_depth_at_probes(with_stray), 1, 0.07) << fov << " " << position.z;
        }
    }
}

TEST(SmokeCascades, NearAndFarSmokeAreBothResolved) {
    for (const auto& [subject, other] : {std::pair{4.0, 200.0}, {200.0, 4.0}}) {
        SplatFixture fixture = sunlit(40, 10);
        add_subject(fixture, {0, 0, -subject}, 0.3 * subject);
        add_slab(fixture, Vec3(0, -0.25, -1) * other, Vec3(0.6, 0.1, 0.4) * other);
        EXPECT_NEAR(optical_depth_at_probes(fixture), 1, 0.07) << subject;
    }
}

TEST(SmokeCascades, ItDoesNotMatterWhereSmokeWasBorn) {
    SplatFixture fixture = sunlit(40, 400);
    add_subject(fixture, {0, 0, -405}, 1.7);
    for (Emitter& emitter : fixture.setup.emitters) emitter.velocity = VectorValue({0, 0, 800});
    EXPECT_NEAR(optical_depth_at_probes(fixture, 0.5), 1, 0.07);
}

TEST(SmokeCascades, ACloudOutOfViewCastsItsShadow) {
    SplatFixture fixture = sunlit(40, 10);
    add_subject(fixture, {0, 0, -10}, 3.5);
    add_slab(fixture, {0, 100, -10}, {100, 5, 100});
    EXPECT_NEAR(optical_depth_at_probes(fixture), 2, 0.25);
}

TEST(SmokeCascades, ASolidShadesSmokeAtAnyDistance) {
    for (const double depth : {2.0, 13.0, 300.0}) {
        SplatFixture fixture = sunlit(40, 10);
        add_probes(fixture, {0, 0, -depth}, 0.05 * depth);
        const double open = fixture.draw().total();
        fixture.scene.world.props.push_back(
            {.geometry = Box{.center = {0, 0.3 * depth, -depth}, .size = Vec3(0.25, 0.01, 0.25) * depth}});
        EXPECT_LT(fixture.draw().total(), 0.01 * open) << depth;
    }
}

TEST(SmokeCascades, GiveTheSamePixelsOnAnyThreadsAndInstructionSet) {
    SplatFixture fixture = sunlit(20, 10);
    fixture.scene.world.lights.sky = {Vec3(0.3)};
    fixture.scene.world.lights.smoke.resolution = 16;
    add_slab(fixture, {0, 1, -20}, {6, 1, 60});
    fixture.add({.size = 0.3, .alpha = 0.1, .draw = Sprite{.material = {.lit = true}}}, {0, -0.5, -20}, 3000,
                {6, 1, 60});
    const auto expected = fixture.draw().pixels;
    const ThreadLimit one(1);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_TRUE(fixture.draw().pixels == expected) << name;
    }
    cap_instruction_set("");
}

}  // namespace
}  // namespace plume
