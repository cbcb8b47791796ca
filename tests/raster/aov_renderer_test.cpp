#include "raster/aov_renderer.h"

#include "splat/splat_fixture.h"

namespace plume {
namespace {

/// The AOV's channels from 0 to 1, at a pixel counted from the centre of the image with Y up.
glm::dvec4 aov_at(const SplatFixture& fixture, Aov aov, int x, int y) {
    Simulation simulation(fixture.setup);
    simulation.advance_to(0);
    const Image image = AovRenderer(fixture.scene, 0.1).draw(aov, simulation, 0);
    const uint8_t* pixel = &image.rgba.at(4 * ((frame.height / 2 - 1 - y) * frame.width + frame.width / 2 + x));
    return glm::dvec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0;
}

/// The displacement in pixels over 0.1 s, and the coverage in 255ths.
Vec3 motion_at(const SplatFixture& fixture, double time, glm::ivec2 pixel) {
    Simulation simulation(fixture.setup);
    simulation.advance_to(time);
    const MotionImage image = AovRenderer(fixture.scene, 0.1).draw_motion(simulation, time);
    const auto index = static_cast<size_t>((frame.height / 2 - 1 - pixel.y) * frame.width + frame.width / 2 + pixel.x);
    return {Vec2(image.displacement.at(index)) * Vec2(frame.width, frame.height), image.coverage.at(index)};
}

TEST(Aov, DepthAndMotionCoverAdditiveParticlesToo) {
    SplatFixture fixture;
    const Look spark{
        .size = 20, .color = Color{{9, 0, 0}}, .alpha = 0.5, .draw = Sprite{BuiltInTexture::square, {BlendMode::add}}};
    fixture.add(spark, {0, 0, -30}).velocity = Vec3(75, -100, 0);
    EXPECT_TRUE(near(aov_at(fixture, Aov::depth, 0, 0), Vec3(0.5 + 30.0 / 150), 0.004));
    EXPECT_NEAR(aov_at(fixture, Aov::depth, 0, 0).a, 0.5, 0.004);
    EXPECT_TRUE(near(motion_at(fixture, 0, {0, 0}), {7.5, -10, 128}, 0.02));
    EXPECT_TRUE(near(motion_at(fixture, 0, {40, 0}), Vec3(0.0), 0));
}

TEST(Aov, MotionKeepsItsPrecisionAtAnySpeed) {
    for (const double speed : {0.1, 10.0, 2000.0}) {
        SplatFixture fixture;
        fixture.add(square_look(10, Vec3(1))).velocity = Vec3(-speed, speed / 2, 0);
        EXPECT_TRUE(near(motion_at(fixture, 0, {0, 0}), {-0.1 * speed, 0.05 * speed, 255}, 3e-4 * speed)) << speed;
    }
}

TEST(Aov, MotionFollowsSway) {
    const Sway sway{.flex = 15, .height = 80, .waves = 1, .wavelength = 400, .period = 1};
    const Look sprite{.size = 6, .draw = Sprite{BuiltInTexture::square}, .sway = sway};
    const auto tip_at = [&](double time) {
        SplatFixture fixture = blade_fixture(sprite);
        fixture.scene.emitters[0].winds = {{Wind{{2, 0, 0}}, 1}};
        return centroid_of(fixture.draw(time));
    };
    const Vec2 moved = tip_at(1.1) - tip_at(1);
    ASSERT_GT(glm::length(moved), 3);
    for (const Look& look : {sprite, Look{.size = 6, .draw = Trail{.ribbon = {.taper = 1}}, .sway = sway}}) {
        SplatFixture fixture = blade_fixture(look);
        fixture.scene.emitters[0].winds = {{Wind{{2, 0, 0}}, 1}};
        const Vec3 motion = motion_at(fixture, 1, glm::floor(tip_at(1)));
        EXPECT_LT(glm::distance(Vec2(motion), moved), 0.1 * glm::length(moved));
    }
}

TEST(Aov, MotionIgnoresACameraCut) {
    SplatFixture fixture;
    fixture.add(square_look(10, Vec3(1)), {20, 0, 0}).velocity = Vec3(30, 0, 0);
    fixture.scene.camera.position = Vec3(1.0);
    fixture.scene.camera.position.curve =
        Curve{CurveInput::time, {{0, {0, 0, 200}}, {0.05, {200, 0, 0}}}, Interpolation::step};
    EXPECT_TRUE(near(motion_at(fixture, 0, {20, 0}), {3, 0, 255}, 0.01));
}

TEST(Aov, EmissionIsAttenuatedBySmokeAndExcludesScatteredLight) {
    SplatFixture fixture;
    fixture.add({.size = 20, .color = Color{{6, 2, 0}}, .draw = Sprite{BuiltInTexture::square, {BlendMode::add}}});
    fixture.add({.size = 60, .alpha = 0.5, .draw = Sprite{BuiltInTexture::square, {.lit = true}}}, {0, 0, 10});
    EXPECT_TRUE(near(aov_at(fixture, Aov::emission, 0, 0), {linear_to_srgb(0.75), linear_to_srgb(0.25), 0}, 0.004));
    EXPECT_TRUE(near(aov_at(fixture, Aov::emission, 20, 0), Vec3(0.0), 0));
    const double brightness = luminance({3, 1, 0});
    EXPECT_NEAR(aov_at(fixture, Aov::six_way_b, 0, 0).a, brightness / (1 + brightness), 0.004);
    EXPECT_NEAR(aov_at(fixture, Aov::six_way_a, 0, 0).a, 0.5, 0.004);
}

TEST(Aov, EachSixWayChannelLightsItsOwnSideOfACloud) {
    SplatFixture fixture;
    fixture.add({.size = 6, .color = Color{Vec3(0.0)}, .alpha = 0.3}, Vec3(0.0), 12'000, Vec3(60.0));
    const glm::dvec4 right_top_back = aov_at(fixture, Aov::six_way_a, 27, -27);
    const glm::dvec4 left_bottom_front = aov_at(fixture, Aov::six_way_b, 27, -27);
    EXPECT_GT(right_top_back.r, left_bottom_front.r + 0.3);
    EXPECT_GT(left_bottom_front.g, right_top_back.g + 0.3);
    EXPECT_GT(left_bottom_front.b, right_top_back.b + 0.2);
}

}  // namespace
}  // namespace plume
