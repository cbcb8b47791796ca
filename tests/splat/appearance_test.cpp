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

TEST(FlameColor, GivesItsHueToTheFlameAndItsFirelightAndKeepsTheLuminance) {
    struct Light {
        Vec3 drawn, cast;
    };
    const auto light_of = [](double kelvin, const std::optional<Color>& color, bool lit) {
        SplatFixture fixture;
        fixture.add({.size = 10,
                     .color = Color{Vec3(lit ? 0.0 : 1.0)},
                     .temperature = kelvin,
                     .flame_color = color,
                     .draw = Sprite{BuiltInTexture::square, {.lit = lit, .unit_temperature = kelvin}}});
        Simulation simulation(fixture.setup);
        simulation.advance_to(0);
        SplatBuilder builder(fixture.scene);
        builder.build(simulation, 0);
        return Light{fixture.draw().light_at(0, 0), builder.dynamic_lighting().fires[0].intensity};
    };
    for (const bool lit : {false, true}) {
        for (const int channel : {1, 2}) {
            Color color{Vec3(0.0)};
            color.rgb[channel] = 0.5;
            const Light cool = light_of(1300, color, lit);
            const Light hot = light_of(2600, color, lit);
            EXPECT_NEAR(luminance(cool.drawn), 1, 0.01);
            EXPECT_NEAR(luminance(hot.drawn), 1, 0.01);
            EXPECT_LT(cool.drawn.r / cool.drawn[channel], 0.03);
            EXPECT_GT(hot.drawn.r / hot.drawn[channel], 2 * cool.drawn.r / cool.drawn[channel]);
            EXPECT_TRUE(near(hot.cast / luminance(light_of(2600, std::nullopt, lit).cast), hot.drawn, 0.02));
        }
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
