#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(Line, RunsFromTailToHeadAndConservesLightAtAnyWidthAndAngle) {
    for (const double width : {0.02, 0.9, 5.0}) {
        for (const Vec2& velocity : {Vec2(80, 0), Vec2(0, -80), Vec2(48, 64), Vec2(-40, 40)}) {
            SplatFixture fixture;
            fixture.add({.size = width, .draw = Line{.length = 0.25}}, {0.3, 0.1, 0}).velocity = Vec3(velocity, 0);
            for (const double age : {0.2, 0.5}) {
                const double seconds = std::min(age, 0.25);
                const TestImage image = fixture.draw(age);
                EXPECT_NEAR(image.total() / (width * seconds * glm::length(velocity)), 1, 0.06)
                    << width << " " << velocity.x;
                EXPECT_LT(glm::distance(centroid_of(image), Vec2(0.3, 0.1) + velocity * (age - seconds / 2)), 0.2);
            }
        }
    }
}

TEST(Line, IsADotAtRestAndIsClippedWhenItPassesTheCamera) {
    SplatFixture fixture;
    Emitter& emitter = fixture.add({.size = 4, .draw = Line{.length = 1}});
    EXPECT_NEAR(fixture.draw(0.5).total(), 16, 0.5);

    fixture.scene.camera.ortho_height.reset();
    emitter.position = Vec3(10, 0, 0);
    emitter.velocity = Vec3(0, 0, 600);
    const TestImage image = fixture.draw(0.5);
    EXPECT_NEAR(image.opacity_at(74, 0), 1, 1e-3);
    EXPECT_EQ(image.opacity_at(0, 0), 0);
}

TEST(Line, ThatRecedesHasItsTrueWidthAndOpacityAllAlong) {
    for (const Look& look : {Look{.size = 0.03, .draw = Line{.length = 1}},
                             Look{.size = 0.03, .draw = Trail{.segments = 1, .ribbon = {.taper = 1}}}}) {
        SplatFixture fixture;
        fixture.scene.camera = {.position = Vec3(0.0), .target = Vec3(0, 0, -5), .fov = 90};
        Emitter& emitter = fixture.add(look, {0.3, 0, -0.2});
        emitter.velocity = Vec3(0, 0, -20);
        emitter.life = 1.01;
        const TestImage image = fixture.draw(1);
        // By similar triangles, the width on the screen is to the distance from the centre as 0.03 is to 0.3.
        for (const int x : {look.history() ? 15 : 6, 20, 30, 65}) {
            double width = 0;
            for (int y = -10; y < 10; ++y) width += image.opacity_at(x, y);
            EXPECT_NEAR(width / (0.1 * (x + 0.5)), 1, 0.1) << x;
        }
        EXPECT_NEAR(image.opacity_at(40, 0), 1, 0.01);
    }
}

TEST(Trail, ShowsTheRecentPathAndTapersToItsTail) {
    for (const double time : {0.2, 0.73}) {
        SplatFixture fixture;
        fixture.add({.size = 8, .draw = Trail{.length = 0.4, .material = additive}}, {-30, 0, 0}).velocity =
            Vec3(100, 0, 0);
        const TestImage image = fixture.draw(time);
        const double length = 100 * std::min(time, 0.4);
        EXPECT_NEAR(image.total() / (8 * length / 2), 1, 0.02);
        EXPECT_NEAR(centroid_of(image).x, -30 + 100 * time - length / 3, 0.3);
    }
}

TEST(Trail, CoversTheWholeCurveWithoutGapsAndOccludes) {
    SplatFixture fixture =
        blade_fixture({.size = 7, .color = Color{{0, 1, 0}}, .draw = Trail{.segments = 12, .ribbon = {.taper = 1}}});
    fixture.setup.forces = {{.kind = Gravity{{400, 0, 0}}, .affects = {std::vector<std::string>{"0"}}}};
    fixture.add({.size = 300, .color = Color{{1, 0, 0}}, .draw = Sprite{BuiltInTexture::square}}, {0, 0, -1}).life =
        100;
    const TestImage image = fixture.draw(3);
    for (double age = 0.01; age < 0.49; age += 0.002) {
        for (const double aside : {-1.5, 0.0, 1.5}) {
            const glm::ivec2 pixel(glm::floor(Vec2(200 * age * age + aside, 160 * age - 40)));
            ASSERT_TRUE(near(image.light_at(pixel.x, pixel.y), {0, 1, 0}, 0.02)) << age << " " << aside;
        }
    }
    EXPECT_TRUE(near(image.light_at(-8, 0), {1, 0, 0}, 1e-3));
}

TEST(Trail, KeepsItsAreaAndStaysOpaqueAtAnyDetail) {
    SplatFixture fixture;
    fixture.setup.detail = 2;
    Emitter& emitter = fixture.add({.size = 12, .draw = Trail{.ribbon = {.taper = 1}}}, {0, -40, 0});
    emitter.velocity = Vec3(0, 160, 0);
    const TestImage image = fixture.draw(0.5);
    EXPECT_NEAR(image.opacity_at(2, 0), 1, 0.01);
    EXPECT_EQ(image.opacity_at(4, 0), 0);
}

TEST(Trail, ALitStemIsBrightOnItsSunwardSide) {
    SplatFixture fixture =
        blade_fixture({.size = 20, .draw = Trail{.ribbon = {.taper = 1}, .material = {.lit = true, .shadows = false}}});
    fixture.scene.world.lights = {.sun = {.direction = {1, 0, 1}, .intensity = 1}, .sky = {Vec3(0.0)}};
    const TestImage image = fixture.draw(1);
    // Lambert's law on a cylinder. The ribbon approximates it by a parabola, which cannot follow the terminator.
    for (const int x : {-8, -1, 7}) {
        const double u = (x + 0.5) / 10;
        EXPECT_NEAR(image.light_at(x, 0).r, std::max((u + std::sqrt(1 - u * u)) / std::sqrt(2.0), 0.0),
                    x < -5 ? 0.25 : 0.12)
            << x;
    }
}

}  // namespace
}  // namespace plume
