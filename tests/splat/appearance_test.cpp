#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(Sprite, OverlapWidensOnlySparseSmokeAndConservesOpacity) {
    const auto draw = [](double overlap, int64_t count) {
        SplatFixture fixture;
        fixture.add({.size = 4, .alpha = 0.1, .draw = Sprite{.material = {.lit = true}, .overlap = overlap}}, Vec3(0.0),
                    count, Vec3(8));
        return fixture.draw();
    };
    const auto opacity_sum_and_peak = [](const TestImage& image) {
        std::pair<double, double> sum_and_peak;
        for (int index = 0; index < 60 * 60; ++index) {
            const double opacity = image.opacity_at(index % 60 - 30, index / 60 - 30);
            sum_and_peak = {sum_and_peak.first + opacity, std::max(sum_and_peak.second, opacity)};
        }
        return sum_and_peak;
    };
    const auto [area, peak] = opacity_sum_and_peak(draw(20, 1));
    EXPECT_NEAR(area, 0.1 * 16 * pi / 12, 0.03);
    EXPECT_LT(peak, 0.1 / 5);
    EXPECT_NEAR(opacity_sum_and_peak(draw(2, 5000)).first / opacity_sum_and_peak(draw(0, 5000)).first, 1, 0.01);
}

TEST(Detail, ConservesOpacityAndLight) {
    for (const double detail : {0.1, 1.0, 10.0}) {
        for (const double alpha : {0.1, 1.0}) {
            SplatFixture fixture{{.detail = detail}};
            fixture.add(square_look(0.2 / std::sqrt(alpha), Vec3(1), alpha, BlendMode::add), Vec3(0.0), 1000, Vec3(50));
            EXPECT_NEAR(fixture.draw().total(), 1000 * 0.2 * 0.2, 0.2) << detail << " " << alpha;
        }
        // An optical depth of 1.
        SplatFixture fixture{{.detail = detail}};
        fixture.add(square_look(2, Vec3(1), 0.1), Vec3(0.0), 25'000, Vec3(100));
        EXPECT_NEAR(fixture.draw().mean(90), 1 - std::exp(-1), 0.02) << detail;
    }
}

TEST(Children, InheritTheParentsColourAtBirthAndItsScale) {
    SplatFixture fixture;
    Look fading{.draw = Invisible{}};
    fading.color.curve = Curve{CurveInput::life, {{0, {1, 0, 0}}, {1, {0, 0, 1}}}};
    fixture.add(fading);
    Emitter& child =
        fixture.add({.size = 10, .color = Color{Vec3(2.0)}, .draw = Sprite{BuiltInTexture::square}}, Vec3(0.0), 0);
    child.bursts.clear();
    child.parent = ParentLink{.name = "0", .on = SpawnTrigger::path, .during = {0.25, 0.25}, .scale = 2, .color = true};
    const TestImage image = fixture.draw(0.5);
    EXPECT_TRUE(near(image.light_at(9, 9), {1.5, 0, 0.5}, 1e-3));
    EXPECT_EQ(image.opacity_at(10, 10), 0);
}

}  // namespace
}  // namespace plume
