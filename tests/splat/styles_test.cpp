/// Points, lines, trails, tumbling cards and sway.

#include "splat/stage.h"

namespace plume {
namespace {

constexpr Paint adding{Blend::add};

Vec2 centroid_of(const Layer& layer) {
    return Vec2(layer.moment([](const Vec2& at) { return at.x; }), layer.moment([](const Vec2& at) { return at.y; })) /
           layer.total();
}

TEST(PointSprite, KeepsItsPixelSizeAtAnyDistanceAndScalesWithTheFrame) {
    for (const auto& [z, own_height] : {std::pair{0.0, 100}, {190.0, 100}, {-5000.0, 50}}) {
        Stage stage;
        stage.shot.camera.ortho_height.reset();
        stage.add({.draw = Dot{6}}, {0, 0, z});
        stage.shot.cast[0].own_height = own_height;
        const double diameter = 6.0 * frame.height / own_height;
        EXPECT_NEAR(stage.draw().total() / (pi / 4 * diameter * diameter), 1, 0.03);
    }
}

TEST(Line, RunsFromTailToHeadAndConservesLightAtAnyWidthAndAngle) {
    for (const double width : {0.02, 0.9, 5.0}) {
        for (const Vec2& velocity : {Vec2(80, 0), Vec2(0, -80), Vec2(48, 64), Vec2(-40, 40)}) {
            Stage stage;
            stage.add({.size = width, .draw = Line{.length = 0.25}}, {0.3, 0.1, 0}).velocity = Vec3(velocity, 0);
            for (const double age : {0.2, 0.5}) {
                const double seconds = std::min(age, 0.25);
                const Layer layer = stage.draw(age);
                EXPECT_NEAR(layer.total() / (width * seconds * glm::length(velocity)), 1, 0.06)
                    << width << " " << velocity.x;
                EXPECT_LT(glm::distance(centroid_of(layer), Vec2(0.3, 0.1) + velocity * (age - seconds / 2)), 0.2);
            }
        }
    }
}

TEST(Line, IsADotAtRestAndIsClippedWhenItPassesTheCamera) {
    Stage stage;
    Emitter& emitter = stage.add({.size = 4, .draw = Line{.length = 1}});
    EXPECT_NEAR(stage.draw(0.5).total(), 16, 0.5);

    stage.shot.camera.ortho_height.reset();
    emitter.position = Vec3(10, 0, 0);
    emitter.velocity = Vec3(0, 0, 600);
    const Layer layer = stage.draw(0.5);
    EXPECT_NEAR(layer.opacity_at(74, 0), 1, 1e-3);
    EXPECT_EQ(layer.opacity_at(0, 0), 0);
}

TEST(Trail, ShowsTheRecentPathAndTapersToItsTail) {
    for (const double time : {0.2, 0.73}) {
        Stage stage;
        stage.add({.size = 8, .draw = Trail{.length = 0.4, .paint = adding}}, {-30, 0, 0}).velocity = Vec3(100, 0, 0);
        const Layer layer = stage.draw(time);
        const double length = 100 * std::min(time, 0.4);
        EXPECT_NEAR(layer.total() / (8 * length / 2), 1, 0.02);
        EXPECT_NEAR(centroid_of(layer).x, -30 + 100 * time - length / 3, 0.3);
    }
}

Stage blade_of(const Look& look) {
    Stage stage;
    Emitter& emitter = stage.add(look, {0, -40, 0});
    emitter.velocity = Vec3(0, 160, 0);
    emitter.travel = 0.5;
    emitter.life = 100;
    return stage;
}

TEST(Trail, CoversTheWholeCurveWithoutGapsAndOccludes) {
    Stage stage =
        blade_of({.size = 7, .color = Color{{0, 1, 0}}, .draw = Trail{.segments = 12, .ribbon = {.taper = 1}}});
    stage.setup.forces = {{.kind = Gravity{{400, 0, 0}}, .affects = {std::vector<std::string>{"0"}}}};
    stage.add({.size = 300, .color = Color{{1, 0, 0}}, .draw = Sprite{BuiltInTexture::square}}, {0, 0, -1}).life = 100;
    const Layer layer = stage.draw(3);
    for (double age = 0.01; age < 0.49; age += 0.002) {
        for (const double aside : {-1.5, 0.0, 1.5}) {
            const glm::ivec2 pixel(glm::floor(Vec2(200 * age * age + aside, 160 * age - 40)));
            ASSERT_TRUE(near(layer.light_at(pixel.x, pixel.y), {0, 1, 0}, 0.02)) << age << " " << aside;
        }
    }
    EXPECT_TRUE(near(layer.light_at(-8, 0), {1, 0, 0}, 1e-3));
}

TEST(Trail, KeepsItsAreaAndStaysOpaqueAtAnyDetail) {
    Stage stage;
    stage.setup.detail = 2;
    Emitter& emitter = stage.add({.size = 12, .draw = Trail{.ribbon = {.taper = 1}}}, {0, -40, 0});
    emitter.velocity = Vec3(0, 160, 0);
    const Layer layer = stage.draw(0.5);
    EXPECT_NEAR(layer.opacity_at(2, 0), 1, 0.01);
    EXPECT_EQ(layer.opacity_at(4, 0), 0);
}

TEST(Trail, ALitStemIsBrightOnItsSunwardSide) {
    Stage stage =
        blade_of({.size = 20, .draw = Trail{.ribbon = {.taper = 1}, .paint = {.lit = true, .shadows = false}}});
    stage.shot.setting.lights = {.sun = {.direction = {1, 0, 1}, .intensity = 1}, .sky = {Vec3(0.0)}};
    const Layer layer = stage.draw(1);
    // Lambert's law on a cylinder. The ribbon approximates it by a parabola, which cannot follow the terminator.
    for (const int x : {-8, -1, 7}) {
        const double u = (x + 0.5) / 10;
        EXPECT_NEAR(layer.light_at(x, 0).r, std::max((u + std::sqrt(1 - u * u)) / std::sqrt(2.0), 0.0),
                    x < -5 ? 0.25 : 0.12)
            << x;
    }
}

TEST(Sway, BendsWithTheWindAndPreservesTheDistanceToTheRoot) {
    Stage stage = blade_of({.size = 4, .sway = Sway{.flex = 30, .height = 80, .waves = 0}});
    stage.shot.cast[0].breezes = {{Wind{{2, 0, 0}}, 1}};
    const Vec2 tip = centroid_of(stage.draw(1));  // along (60, 80), and 80 from the root
    EXPECT_LT(glm::distance(tip, Vec2(48, 64 - 40)), 0.1);
}

TEST(Sprite, SpinsByItsAge) {
    const auto turned = [](double angle, double spin) {
        Stage stage;
        stage.add({.size = 50, .draw = Sprite{.texture = BuiltInTexture::leaf, .angle = angle, .spin = spin}});
        return stage.draw(0.25).pixels;
    };
    EXPECT_EQ(turned(10, 120), turned(40, 0));
    EXPECT_NE(turned(10, 120), turned(10, 0));
}

TEST(Tumble, CardsShowHalfTheirAreaOnAverageAtAnySizeAndTime) {
    for (const double size : {0.2, 2.0, 12.0}) {
        for (const double time : {0.0, 0.6}) {
            Stage stage;
            const Sprite card{.texture = BuiltInTexture::square, .paint = adding, .tumble = 200};
            stage.add({.size = size, .draw = card}, Vec3(0.0), 4000, {100, 70, 0});
            EXPECT_NEAR(stage.draw(time).total() / (4000 * size * size), 0.5, 0.02) << size;
        }
    }
}

TEST(Tumble, CardsBesideTheEyeStayOutOfTheImage) {
    Stage stage;
    stage.shot.camera.ortho_height.reset();
    const Sprite card{.texture = BuiltInTexture::square, .paint = adding, .tumble = 200};
    stage.add({.size = 0.1, .draw = card}, {1, 0.5, 199.98}, 100);
    EXPECT_EQ(stage.draw().total(), 0);
}

TEST(Children, InheritTheParentsColourAtBirthAndItsScale) {
    Stage stage;
    Look fading{.draw = Unseen{}};
    fading.color.curve = Curve{Over::life, {{0, {1, 0, 0}}, {1, {0, 0, 1}}}};
    stage.add(fading);
    Emitter& child =
        stage.add({.size = 10, .color = Color{Vec3(2.0)}, .draw = Sprite{BuiltInTexture::square}}, Vec3(0.0), 0);
    child.bursts.clear();
    child.parent = Parent{.name = "0", .on = Occasion::path, .during = {0.25, 0.25}, .scale = 2, .color = true};
    const Layer layer = stage.draw(0.5);
    EXPECT_TRUE(near(layer.light_at(9, 9), {1.5, 0, 0.5}, 1e-3));
    EXPECT_EQ(layer.opacity_at(10, 10), 0);
}

}  // namespace
}  // namespace plume
