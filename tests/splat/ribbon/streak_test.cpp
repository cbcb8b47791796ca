#include "splat/splat_fixture.h"

namespace plume {
namespace {

Look even_streak(double size, double seconds) {
    return {.size = size, .draw = LightStreak{.length = seconds, .fade = 1}};
}

/// The red light in the column of pixels from `x` to `x` + 1, and the mean and the deviation of its height.
struct ColumnLight {
    double total, height, spread;

    ColumnLight(const TestImage& image, int x) {
        const auto moment = [&](int power) {
            return image.moment([&](const Vec2& at) { return at.x == x + 0.5 ? std::pow(at.y, power) : 0; });
        };
        total = moment(0);
        height = moment(1) / total;
        spread = std::sqrt(std::max(moment(2) / total - height * height, 0.0));
    }
};

TEST(Streak, IsAHairlineWithTheLightOfALineOfItsSizeAndNoBeads) {
    for (const double size : {0.05, 1.0, 4.0}) {
        for (const Vec2& velocity : {Vec2(100, 0), Vec2(100, 37), Vec2(25, -5)}) {
            SplatFixture fixture;
            fixture.add(even_streak(size, 0.4), {-30, 0.3, 0}).velocity = Vec3(velocity, 0);
            const TestImage image = fixture.draw(0.513);
            const double speed = glm::length(velocity);
            EXPECT_NEAR(image.total() / (size * 0.4 * speed), 1, 0.02);
            for (int x = static_cast<int>(velocity.x * 0.113) - 28; x < velocity.x * 0.513 - 32; ++x) {
                const ColumnLight column(image, x);
                EXPECT_NEAR(column.total / (size * speed / velocity.x), 1, 0.06) << size << " " << x;
                EXPECT_LT(column.spread, 0.65);
            }
        }
    }
}

TEST(Streak, FollowsAParabolaWithinLongStepsAmongColliders) {
    SplatFixture fixture{{.steps_per_second = 4, .forces = {{Gravity{{0, -800, 0}}}}}};
    fixture.setup.colliders = {{Plane{.center = {0, -1000, 0}}}};
    Emitter& emitter = fixture.add(even_streak(1, 0.5), {-25, 0, 0});
    emitter.velocity = Vec3(100, 200, 0);
    emitter.life = 10;
    const TestImage image = fixture.draw(0.5);
    for (int x = -15; x < 15; ++x) {
        const double age = (x + 25.5) / 100;
        EXPECT_NEAR(ColumnLight(image, x).height, 200 * age - 400 * age * age, 0.25) << x;
    }
}

TEST(Streak, TurnsAtThePointOfABounce) {
    SplatFixture fixture;
    fixture.setup.colliders = {{Plane{}}};
    Look look = even_streak(1, 0.5);
    std::get<LightStreak>(look.draw).segments = 4;
    Emitter& emitter = fixture.add(look, {-31, 31, 0});
    emitter.velocity = Vec3(100, -100, 0);
    emitter.response = Bounce{.restitution = 0.5};
    emitter.life = 10;
    const TestImage image = fixture.draw(0.6);
    for (const int x : {-15, -6, -3, 2, 5, 20})
        EXPECT_NEAR(ColumnLight(image, x).height, (x + 0.5) * (x < 0 ? -1 : 0.5), 0.15) << x;
}

TEST(Streak, ShowsEachPlaceAsTheParticleWasWhenItPassed) {
    SplatFixture fixture;
    Look look = even_streak(1, 0.4);
    look.alpha.curve = Curve{CurveInput::life, {{0, Vec3(1.0)}, {1, Vec3(0.0)}}};
    fixture.add(look).velocity = Vec3(100, 0, 0);
    const TestImage image = fixture.draw(0.5);
    for (int x = 12; x < 48; ++x) EXPECT_NEAR(ColumnLight(image, x).total, 1 - (x + 0.5) / 100, 0.015) << x;
}

TEST(Streak, ShrinksToItsHeadBeforeItDiesAndIsADiscAtRest) {
    SplatFixture fixture;
    Emitter& emitter = fixture.add(even_streak(2, 0.4), {-50, 0, 0});
    EXPECT_NEAR(fixture.draw(0.5).total(), pi, 0.1);
    emitter.velocity = Vec3(100, 0, 0);
    const TestImage image = fixture.draw(0.9);
    EXPECT_NEAR(image.total(), 2 * 10, 0.4);
    EXPECT_NEAR(centroid_of(image).x, 35, 0.1);
}

TEST(Streak, KeepsItsLightAtAnyDetailAndWithAShutter) {
    for (const double detail : {0.25, 4.0}) {
        SplatFixture fixture{{.detail = detail}};
        fixture.scene.camera.shutter = 180;
        fixture.add(even_streak(0.1, 0.2), Vec3(0.0), 40, Vec3(40)).velocity = Vec3(60, 0, 0);
        EXPECT_NEAR(fixture.draw(0.5).total(), 40 * 0.1 * 12, 1) << detail;
    }
}

}  // namespace
}  // namespace plume
