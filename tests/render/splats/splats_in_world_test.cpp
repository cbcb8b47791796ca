/// How the world hides and dims splats, and how they shadow and light it.

#include <numbers>

#include "render/render_helpers.h"

namespace plume {
namespace {

TEST(SplatsInTheWorld, AreHiddenBehindASolidAndFadeInFrontOfIt) {
    for (const auto& [z, expected] : {std::pair{-1, 0.0}, {1, 0.25}, {9, 1.0}}) {
        const Scene scene = ortho_scene(
            R"("colliders": [{"type": "plane", "center": [16, 0, 0], "normal": [0, 0, 1], "size": [32, 64], "material": {"color": [0, 0, 0]}}],
               "emitters": [)" +
            one_particle(fmt::format(
                R"("position": [0, 0, {}], "size": 40, "draw": {{"texture": "square", "depth_fade": 4}})", z)) +
            "]");
        for (const RasterizerKind rasterizer : rasterizers) {
            const Image image = render(scene, rasterizer);
            EXPECT_NEAR(red_at(image, 40, 32), expected, 0.01) << z;
            EXPECT_EQ(red_at(image, 24, 32), 1);
        }
    }
}

TEST(SplatsInTheWorld, AreDimmedBehindGlassByItsOpacityAndTwoReflections) {
    for (const int z : {-1, 1}) {
        const Scene scene = ortho_scene(
            R"("world": {"props": [{"type": "plane", "normal": [0, 0, 1], "material": {"type": "glass", "opacity": 0.5, "color": [0, 0, 0]}}]},
               "emitters": [)" +
            one_particle(fmt::format(R"("position": [0, 0, {}], "size": 40, "draw": {{"texture": "square"}})", z)) +
            "]");
        for (const RasterizerKind rasterizer : rasterizers) {
            EXPECT_NEAR(red_at(render(scene, rasterizer), 32, 32), z < 0 ? 0.5 * 0.96 / 1.04 : 1, 0.01);
        }
    }
}

TEST(SplatsInTheWorld, SmokeShadesTheGroundByBeerLambert) {
    // 40,000 squares that each hide 0.01 m², over 400 m²: an optical depth of 1 straight down.
    const Scene scene = top_down_scene(R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0}, "lights": {
        "sun": {"direction": [1, 1, 0], "intensity": 1}, "sky": [0, 0, 0], "smoke": {"multiple": 0, "resolution": 24}}},
        "emitters": [{"position": [15, 30, 0], "shape": {"type": "box", "size": [20, 4, 20]}, "bursts": [{"count": 40000}],
                      "size": 0.5, "alpha": 0.04, "draw": {"texture": "square", "lit": true}}])");
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image image = render(scene, rasterizer);
        EXPECT_NEAR(red_at(image, 32 - 15, 32), std::sqrt(0.5) * std::exp(-std::numbers::sqrt2), 0.015);
        EXPECT_NEAR(red_at(image, 32 - 15, 5), std::sqrt(0.5), 0.01);
    }
}

TEST(SplatsInTheWorld, TheShadowsOfSmokeInSeveralCascadesAdd) {
    // Two layers, each of optical depth 0.5. One is in view; the other is far behind the camera, towards the sun.
    const Scene scene = top_down_scene(R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0}, "lights": {
        "sun": {"direction": [1, 1, 0], "intensity": 1}, "sky": [0, 0, 0], "smoke": {"multiple": 0, "resolution": 24}}},
        "emitters": [{"position": [15, 30, 0], "shape": {"type": "box", "size": [20, 4, 20]}, "bursts": [{"count": 20000}],
                      "size": 0.5, "alpha": 0.04, "draw": {"texture": "square", "lit": true}},
                     {"position": [400, 400, 0], "shape": {"type": "box", "size": [400, 4, 400]}, "bursts": [{"count": 80000}],
                      "size": 5, "alpha": 0.04, "draw": {"texture": "square", "lit": true}}])");
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image image = render(scene, rasterizer);
        EXPECT_NEAR(red_at(image, 32 - 15, 32), std::sqrt(0.5) * std::exp(-std::numbers::sqrt2), 0.015);
        EXPECT_NEAR(red_at(image, 32 - 15, 5), std::sqrt(0.5) * std::exp(-std::sqrt(0.5)), 0.015);
    }
}

TEST(SplatsInTheWorld, FireLightsTheGroundByItsRadiance) {
    const Scene scene = top_down_scene(
        R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0},
        "lights": {"sun": {"intensity": 0}, "sky": [0, 0, 0]}}, "emitters": [)" +
        one_particle(R"("position": [0.5, 10, 0.5], "size": 2, "color": [100, 100, 100], "temperature": 6500,
                        "draw": {"texture": "square", "blend": "add", "unit_temperature": 6500})") +
        "]");
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image image = render(scene, rasterizer);
        const Vec3 levels = levels_at(image, 32 + 10, 32) / 255.0;
        const double light = luminance({srgb_to_linear(levels.r), srgb_to_linear(levels.g), srgb_to_linear(levels.b)});
        // Irradiance is radiance × area × cosine / distance², and a matte surface returns 1/π of it.
        EXPECT_NEAR(light, 100 * 4 * std::sqrt(0.5) / 200 / std::numbers::pi, 0.01);
    }
}

}  // namespace
}  // namespace plume
