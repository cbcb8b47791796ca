#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(Sprite, ASquareCoversItsPixelsExactly) {
    SplatFixture fixture;
    fixture.add(square_look(40, {1, 0.5, 2}, 0.5), {-10, 20, 0});
    const TestImage image = fixture.draw();
    for (int y = -50; y < 50; ++y) {
        for (int x = -75; x < 75; ++x) {
            const double coverage = x >= -30 && x < 10 && y >= 0 && y < 40 ? 0.5 : 0;
            ASSERT_TRUE(near(image.light_at(x, y), Vec3(1, 0.5, 2) * coverage, 1e-5)) << x << " " << y;
            ASSERT_NEAR(image.opacity_at(x, y), coverage, 1e-5);
        }
    }
}

TEST(Sprite, ConservesLightAndPositionAtAnySize) {
    for (const auto& [texture, area] : exact_footprints) {
        for (const double size : {0.01, 0.3, 1.0, 2.5, 7.0, 60.0}) {
            for (const Vec2& position : {Vec2(0), Vec2(0.5), Vec2(0.2, 0.5), Vec2(-11.3, -13.9)}) {
                SplatFixture fixture;
                fixture.add({.size = size, .draw = Sprite{texture}}, Vec3(position, 0));
                const TestImage image = fixture.draw();
                SCOPED_TRACE(testing::Message() << area << " " << size << " " << position.x);
                EXPECT_NEAR(image.total() / (area * size * size), 1, texture == BuiltInTexture::disc ? 0.08 : 0.05);
                EXPECT_NEAR(image.moment([](const Vec2& at) { return at.x; }) / image.total(), position.x, 0.1);
            }
        }
    }
}

TEST(Sprite, ATextureConservesLightAtAnySize) {
    const decltype(Sprite::texture) textures[] = {BuiltInTexture::puff, BuiltInTexture::flame, quadrant_texture()};
    for (const auto& texture : textures) {
        const auto light_per_area = [&](double size) {
            SplatFixture fixture;
            fixture.add({.size = size, .draw = Sprite{texture, {BlendMode::add}}}, Vec3(0.0), 200, {10, 10, 0});
            return fixture.draw().total() / (size * size);
        };
        const double large = light_per_area(64);
        for (const double size : {0.05, 1.0, 3.0, 11.0}) EXPECT_NEAR(light_per_area(size) / large, 1, 0.03) << size;
    }
}

TEST(Sprite, ShrinksWithDistanceAndIsCulledBehindTheCamera) {
    for (const double z : {0.0, 100.0, 300.0}) {
        SplatFixture fixture;
        fixture.scene.camera.ortho_height.reset();
        fixture.scene.camera.fov = 90;
        fixture.add(square_look(40, Vec3(1)), {0, 0, z});
        EXPECT_NEAR(fixture.draw().total(), z < 200 ? std::pow(40 * 50 / (200 - z), 2) : 0, 0.01);
    }
}

TEST(Sprite, ATextureIsUprightAndRotatesAnticlockwise) {
    for (const int angle : {0, 90}) {
        SplatFixture fixture;
        fixture.add({.size = 40, .draw = Sprite{.texture = quadrant_texture(), .angle = angle}});
        const TestImage image = fixture.draw();
        EXPECT_TRUE(near(image.light_at(-10, 10), angle == 0 ? Vec3(1, 0, 0) : Vec3(0, 1, 0), 1e-3));
        EXPECT_TRUE(near(image.light_at(-10, -10), angle == 0 ? Vec3(0, 0, 1) : Vec3(1, 0, 0), 1e-3));
    }
}

TEST(Sprite, ASheetPlaysRowByRowAndBlendsBetweenCellsWithoutBleeding) {
    TextureFile sheet = quadrant_texture();
    sheet.columns = sheet.rows = 2;
    SplatFixture fixture;
    fixture.add({.size = 40, .draw = Sprite{sheet}});
    const std::pair<double, Vec3> expectations[] = {
        {0, {1, 0, 0}}, {0.0625, {0.75, 0.25, 0}}, {0.25, {0, 1, 0}}, {0.375, {0, 0.5, 0.5}}, {0.99, {1, 1, 1}}};
    for (const auto& [time, color] : expectations) {
        const TestImage image = fixture.draw(time);
        for (const int corner : {-20, 0, 19}) EXPECT_TRUE(near(image.light_at(corner, corner), color, 0.01)) << time;
    }
}

TEST(PointSprite, KeepsItsPixelSizeAtAnyDistanceAndScalesWithTheFrame) {
    for (const auto& [z, reference_height] : {std::pair{0.0, 100}, {190.0, 100}, {-5000.0, 50}}) {
        SplatFixture fixture;
        fixture.scene.camera.ortho_height.reset();
        fixture.add({.draw = PointSprite{6}}, {0, 0, z});
        fixture.scene.emitters[0].reference_height = reference_height;
        const double diameter = 6.0 * frame.height / reference_height;
        EXPECT_NEAR(fixture.draw().total() / (pi / 4 * diameter * diameter), 1, 0.03);
    }
}

TEST(Sprite, SpinsByItsAge) {
    const auto turned = [](double angle, double spin) {
        SplatFixture fixture;
        fixture.add({.size = 50, .draw = Sprite{.texture = BuiltInTexture::leaf, .angle = angle, .spin = spin}});
        return fixture.draw(0.25).pixels;
    };
    EXPECT_EQ(turned(10, 120), turned(40, 0));
    EXPECT_NE(turned(10, 120), turned(10, 0));
}

}  // namespace
}  // namespace plume
