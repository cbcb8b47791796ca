/// Motion blur, against closed forms and against the mean of many sharp frames.

#include "splat/splat_fixture.h"
#include "stage/camera_cuts.h"

namespace plume {
namespace {

/// Half of a 180 degree shutter at 30 frames a second.
constexpr double half_shutter = 1.0 / 120;

/// The moments of an image's light, and the box around it.
struct Spread {
    double total = 0;
    Vec2 sum{0.0};
    Vec3 second_sum{0.0};  ///< Of x², y² and xy.
    Vec2 low{infinity};
    Vec2 high{-infinity};

    void add(const TestImage& image, double weight) {
        for (int y = -frame.height / 2; y < frame.height / 2; ++y) {
            for (int x = -frame.width / 2; x < frame.width / 2; ++x) {
                const double light = weight * image.at(x, y).r;
                if (light <= 0) continue;
                const Vec2 at = Vec2(x, y) + 0.5;
                total += light;
                sum += light * at;
                second_sum += light * Vec3(at * at, at.x * at.y);
                low = glm::min(low, at);
                high = glm::max(high, at);
            }
        }
    }
    Vec2 center() const { return sum / total; }
    double deviation_along(const Vec2& axis) const {
        const double square = glm::dot(second_sum, Vec3(axis * axis, 2 * axis.x * axis.y)) / total;
        return std::sqrt(square - std::pow(glm::dot(center(), axis), 2));
    }
};

Spread blurred_spread(SplatFixture fixture, double time) {
    fixture.scene.camera.shutter = 180;
    Spread spread;
    spread.add(fixture.draw(time), 1);
    return spread;
}

/// Compares a blurred frame with the mean of sharp ones over the shutter. Lengths are in pixels, and `overshoot` is
/// how far the faintest light may lie outside the true box.
void expect_true_blur(const SplatFixture& fixture, double time, double light_tolerance, double length_tolerance,
                      double overshoot = 2) {
    constexpr int samples = 24;
    Spread truth;
    for (int sample = 0; sample < samples; ++sample)
        truth.add(fixture.draw(time + half_shutter * ((2.0 * sample + 1) / samples - 1)), 1.0 / samples);
    const Spread drawn = blurred_spread(fixture, time);
    EXPECT_NEAR(drawn.total / truth.total, 1, light_tolerance);
    EXPECT_LT(glm::distance(drawn.center(), truth.center()), length_tolerance);
    for (const Vec2& axis : {Vec2(1, 0), Vec2(0, 1), Vec2(0.6, 0.8), Vec2(0.8, -0.6)})
        EXPECT_NEAR(drawn.deviation_along(axis), truth.deviation_along(axis), length_tolerance) << axis.x;
    for (int axis = 0; axis < 2; ++axis) {
        EXPECT_GE(drawn.low[axis], truth.low[axis] - overshoot);
        EXPECT_LE(drawn.high[axis], truth.high[axis] + overshoot);
    }
}

VectorValue keyed(std::vector<CurveKey> keys, Interpolation interpolation = Interpolation::linear) {
    VectorValue value = Vec3(1.0);
    value.curve = Curve{CurveInput::time, std::move(keys), interpolation};
    return value;
}

/// Trucks the camera so that it is in its usual place at `time`.
void truck(Camera& camera, const Vec3& velocity, double time) {
    camera.target = keyed({{time - 1, -velocity}, {time + 1, velocity}});
    camera.position = keyed({{time - 1, Vec3(0, 0, 200) - velocity}, {time + 1, Vec3(0, 0, 200) + velocity}});
}

Look additive_sprite(BuiltInTexture texture, double size) {
    return {.size = size, .draw = Sprite{texture, additive}};
}

/// Sprites of each kind of footprint, a line and a trail, all 2 pixels wide.
std::vector<Look> all_styles() {
    return {additive_sprite(BuiltInTexture::soft, 2),
            additive_sprite(BuiltInTexture::disc, 2),
            additive_sprite(BuiltInTexture::square, 2),
            additive_sprite(BuiltInTexture::puff, 2),
            {.size = 2, .draw = Line{.length = 0.002, .material = additive}},
            {.size = 2, .draw = Trail{.length = 0.02, .ribbon = {.taper = 1}, .material = additive}}};
}

TEST(MotionBlur, ASpriteMatchesTheMeanOverTheShutter) {
    for (const auto& [texture, area] : exact_footprints) {
        for (const double size : {0.2, 3.0, 12.0}) {
            for (const Vec3& velocity : {Vec3(1920, 1440, 0), Vec3(0, -900, 0), Vec3(150, 0, 0)}) {
                SCOPED_TRACE(testing::Message() << area << " " << size << " " << velocity.x);
                SplatFixture fixture;
                fixture.add(additive_sprite(texture, size), -0.05 * velocity).velocity = velocity;
                // A square that moves at a slant is swept as a rectangle, whose corners stand out.
                expect_true_blur(fixture, 0.05, 0.06, 0.5, 2 + size / 8);
            }
        }
    }
}

TEST(MotionBlur, ALineMatchesTheMeanOverTheShutter) {
    for (const double width : {0.3, 4.0}) {
        for (const double length : {0.003, 0.03}) {
            for (const Vec3& pan : {Vec3(0.0), Vec3(1200, 0, 0), Vec3(-900, 700, 0)}) {
                SCOPED_TRACE(testing::Message() << width << " " << length << " " << pan.x);
                SplatFixture fixture;
                const Look look{.size = width, .draw = Line{.length = length, .material = additive}};
                fixture.add(look, {0, 110, 0}).velocity = Vec3(0, -1500, 0);
                truck(fixture.scene.camera, pan, 0.08);
                expect_true_blur(fixture, 0.08, 0.06, 0.6, 2 + width);
            }
        }
    }
}

TEST(MotionBlur, ATrailMatchesTheMeanOverTheShutter) {
    for (const Vec3& pan : {Vec3(0.0), Vec3(1200, 0, 0), Vec3(-600, 500, 0)}) {
        SCOPED_TRACE(pan.x);
        SplatFixture fixture;
        fixture.add({.size = 4, .draw = Trail{.length = 0.1, .material = additive}}, {0, -70, 0}).velocity =
            Vec3(0, 600, 0);
        truck(fixture.scene.camera, pan, 0.16);
        // The head's advance and the camera's move are blurred as if they were independent.
        const bool pans = pan != Vec3(0.0);
        expect_true_blur(fixture, 0.16, 0.05, pans ? 1 : 0.8, pans ? 9 : 2);
        const double head = -70 + 600 * (0.16 + half_shutter);
        EXPECT_GT(blurred_spread(fixture, 0.16).high.y, head - 2 - pan.y * half_shutter);
    }
}

TEST(MotionBlur, AnOpaqueTrailStaysOpaqueWhenTheCameraMovesAlongIt) {
    SplatFixture fixture = blade_fixture({.size = 6, .draw = Trail{.ribbon = {.taper = 1}}});
    truck(fixture.scene.camera, {0, 900, 0}, 1);
    fixture.scene.camera.shutter = 180;
    const TestImage image = fixture.draw(1);
    for (int y = -30; y < 30; ++y) EXPECT_GT(image.opacity_at(0, y), 0.97) << y;
    EXPECT_NEAR(image.opacity_at(0, 40), 0.5, 0.3);
    EXPECT_EQ(image.opacity_at(0, -50), 0);
}

TEST(MotionBlur, ATrailIsSharpWhereARetimedClipStandsStill) {
    SplatFixture fixture;
    fixture.add({.size = 4, .draw = Trail{.length = 0.1, .material = additive}}, {0, -70, 0}).velocity =
        Vec3(0, 600, 0);
    const TestImage sharp = fixture.draw(0.16);
    fixture.scene.camera.shutter = 360;
    EXPECT_FALSE(fixture.draw(0.16).pixels == sharp.pixels);
    EXPECT_TRUE(fixture.draw(0.16, 0).pixels == sharp.pixels);
}

TEST(MotionBlur, FollowsSway) {
    const Sway sway{.flex = 10, .height = 80, .waves = 1, .wavelength = 400, .period = 0.25};
    for (Look look : {additive_sprite(BuiltInTexture::disc, 3), Look{.size = 2, .draw = Trail{.material = additive}}}) {
        look.sway = sway;
        SplatFixture fixture = blade_fixture(look);
        fixture.scene.emitters[0].winds = {{Wind{{2, 0, 0}}, 1}};
        expect_true_blur(fixture, 1, 0.05, 0.4);
    }
}

TEST(MotionBlur, StopsAtBirthDeathAndTheEndOfTravel) {
    for (const Look& look : all_styles()) {
        for (const bool dies : {true, false}) {
            SplatFixture fixture;
            Emitter& emitter = fixture.add(look);
            emitter.velocity = Vec3(3000, 0, 0);
            (dies ? emitter.life : emitter.travel.emplace()) = 0.01;
            const Spread spread = blurred_spread(fixture, 0.005);
            EXPECT_NEAR(spread.low.x, 0, look.draw.index() == 0 ? 4 : 9);
            EXPECT_GE(spread.low.x, -2);
            EXPECT_NEAR(spread.high.x, 29, 3);
        }
    }
}

TEST(MotionBlur, NeverCrossesACollider) {
    const Plane wall{.normal = {1, 0, 0}};
    const std::vector<Collider> colliders{{.geometry = wall},
                                          {.geometry = Box{.center = {50, 0, 0}, .size = Vec3(100.0)}},
                                          {.geometry = Sphere{{300, 0, 0}, 300}},
                                          {.geometry = Box{.center = {50, 0, 0}, .size = Vec3(100.0)},
                                           .motion = {keyed({{0, {0, 0, 0}}, {1, {0, 9, 0}}})}}};
    for (const Collider& collider : colliders) {
        for (const Response& response : std::vector<Response>{Bounce{1}, Kill{}, Stick{}, Spring{1e8, 2, 0}}) {
            for (const Look& look : all_styles()) {
                // The particle reaches the wall at 0.02 s. A line that has just bounced is drawn through it, even
                // sharp.
                for (const double time : {0.018, 0.023}) {
                    SplatFixture fixture;
                    fixture.setup.colliders = {collider};
                    Emitter& emitter = fixture.add(look, {-60, 0, 0});
                    emitter.velocity = Vec3(3000, 0, 0);
                    emitter.response = response;
                    EXPECT_LE(blurred_spread(fixture, time).high.x, 2)
                        << collider.geometry.index() << " " << response.index() << " " << look.draw.index() << " "
                        << time;
                }
            }
        }
    }
}

TEST(MotionBlur, MeetsAMovingColliderWhereItWillBe) {
    SplatFixture fixture;
    fixture.setup.colliders = {
        {.geometry = Plane{.normal = {1, 0, 0}}, .motion = {keyed({{0, {60, 0, 0}}, {0.04, {-60, 0, 0}}})}}};
    fixture.add(additive_sprite(BuiltInTexture::square, 2), {-60, 0, 0}).velocity = Vec3(3000, 0, 0);
    EXPECT_NEAR(blurred_spread(fixture, 1.0 / 60).high.x, 0.5, 1.1);
}

TEST(MotionBlur, IsWholeForAParticleThatSlidesOrPassesBy) {
    for (const double height : {1e-4, 5.0}) {
        SplatFixture fixture;
        fixture.setup.colliders = {{.geometry = Plane{}}};
        fixture.setup.forces = {{.kind = Gravity{{0, -10, 0}}}};
        Emitter& emitter = fixture.add(additive_sprite(BuiltInTexture::square, 2), {-120, height, 0});
        emitter.velocity = Vec3(1200, 0, 0);
        emitter.response = Bounce{0};
        EXPECT_NEAR(blurred_spread(fixture, 0.1).deviation_along({1, 0}), 20 / std::sqrt(12), 0.2);
    }
}

TEST(MotionBlur, StopsAtTheSidesOfAWrapBox) {
    for (const double time : {0.009, 0.011}) {
        SplatFixture fixture;
        Emitter& emitter = fixture.add(additive_sprite(BuiltInTexture::soft, 2));
        emitter.velocity = Vec3(3000, 0, 0);
        emitter.wrap = Wrap{.size = {60, 0, 0}};
        const Spread spread = blurred_spread(fixture, time);
        EXPECT_LE(std::max(spread.high.x, -spread.low.x), 31);
    }
}

TEST(MotionBlur, DoesNotCrossACameraCut) {
    const Vec3 front(0, 0, 200);
    const Vec3 side(200, 0, 0);
    for (const VectorValue& position : {keyed({{0, front}, {0.5, side}}, Interpolation::step),
                                        keyed({{0, front}, {0.4999, front}, {0.5, side}, {1, side}})}) {
        for (const double time : {0.495, 0.5, 0.505}) {
            SplatFixture fixture;
            fixture.scene.camera.position = position;
            fixture.add(additive_sprite(BuiltInTexture::square, 4), {20, 0, 20});
            const Spread spread = blurred_spread(fixture, time);
            EXPECT_EQ(spread.high.x - spread.low.x, 3) << time;
            EXPECT_NEAR(spread.center().x, time < 0.5 ? 20 : -20, 0.01);
        }
    }
}

TEST(CameraCuts, AreFoundInEveryCurveButNotInSteadyMotionWithDenseKeys) {
    Camera camera;
    std::vector<CurveKey> keys;
    for (int key = 0; key <= 1000; ++key) keys.push_back({key / 1000.0, {key, 0, 9}});
    camera.position = keyed(keys);
    EXPECT_EQ(follow_until_cut(camera, 0.5, 0.125), 0.625);
    camera.fov.curve =
        Curve{CurveInput::time, {{0, Vec3(1.0)}, {0.45, Vec3(2.0)}, {0.48, Vec3(2.0)}}, Interpolation::step};
    EXPECT_EQ(follow_until_cut(camera, 0.5, -0.125), 0.45);
    camera.target = keyed({{0, Vec3(0.0)}, {0.6, Vec3(1.0)}}, Interpolation::step);
    EXPECT_LT(follow_until_cut(camera, 0.5, 0.125), 0.6);
    EXPECT_NEAR(follow_until_cut(camera, 0.5, 0.125), 0.6, 1e-12);
}

}  // namespace
}  // namespace plume
