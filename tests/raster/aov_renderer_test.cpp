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

TEST(Aov, DepthAndMotionCoverAdditiveParticlesToo) {
    SplatFixture fixture;
    const Look spark{
        .size = 20, .color = Color{{9, 0, 0}}, .alpha = 0.5, .draw = Sprite{BuiltInTexture::square, {BlendMode::add}}};
    fixture.add(spark, {0, 0, -30}).velocity = Vec3(75, -100, 0);
    EXPECT_TRUE(near(aov_at(fixture, Aov::depth, 0, 0), Vec3(0.5 + 30.0 / 150), 0.004));
    EXPECT_TRUE(near(aov_at(fixture, Aov::motion, 0, 0), {0.5 + 4 * 7.5 / 150, 0.5 - 4 * 10.0 / 100, 0}, 0.004));
    EXPECT_NEAR(aov_at(fixture, Aov::motion, 0, 0).a, 0.5, 0.004);
    EXPECT_TRUE(near(aov_at(fixture, Aov::motion, 40, 0), {0.5, 0.5, 0}, 0.004));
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
