/// Transparent frames, holdouts, and the pixel formats with more than 8 bits.

#include "render/render_helpers.h"

namespace plume {
namespace {

Frame render_all_formats(const Scene& scene, RasterizerKind rasterizer = RasterizerKind::cpu) {
    const gl::Context context;
    Renderer renderer(to_render_scene(scene), rasterizer, {true, true, true});
    Simulation simulation(to_simulation_setup(scene));
    simulation.advance_to(0);
    renderer.capture(simulation, 0);
    renderer.draw();
    Frame frame;
    renderer.read(frame);
    return frame;
}

int alpha_at(const Image& image, int x, int y) {
    return image.rgba.at(4 * static_cast<size_t>(y * image.size.width + x) + 3);
}

/// Smoke, and beside it a fire that is too bright for the screen.
Scene smoke_and_fire() {
    return ortho_scene(R"("post": {"bloom": 0.1, "tonemap": "filmic"}, "emitters": [
        {"bursts": [{"count": 1}], "size": 30, "position": [-10, 0, 0], "color": "#506070", "alpha": 0.6},
        {"bursts": [{"count": 1}], "size": 20, "position": [8, 0, 1], "color": [4, 1, 0.1], "draw": {"blend": "add"}}])");
}

TEST(AlphaMode, EachModeCompositedOverBlackIsTheRenderOnBlack) {
    for (const RasterizerKind rasterizer : rasterizers) {
        Scene scene = smoke_and_fire();
        // Both rasterizers share the post-processing, so each tries one tone map.
        if (rasterizer == RasterizerKind::cpu) scene.post.tonemap = Tonemap::photographic;
        const Image on_black = render(scene, rasterizer);
        scene.world.background = {Vec3(0.5)};
        scene.world.sky.emplace();
        scene.output.transparent = true;
        for (const AlphaMode kind : {AlphaMode::straight, AlphaMode::straight_srgb, AlphaMode::premultiplied}) {
            scene.output.alpha = kind;
            const Image layer = render(scene, rasterizer);
            double max_error = 0;
            for (size_t at = 0; at < layer.rgba.size(); ++at) {
                if (at % 4 == 3) continue;
                const double level = layer.rgba[at];
                const double alpha = kind == AlphaMode::premultiplied ? 1 : layer.rgba[at | 3U] / 255.0;
                const double blended = kind == AlphaMode::straight
                                           ? 255 * linear_to_srgb(alpha * srgb_to_linear(level / 255))
                                           : alpha * level;
                max_error = std::max(max_error, std::abs(blended - on_black.rgba[at]));
            }
            EXPECT_LT(max_error, 1.3) << alpha_mode_names[static_cast<size_t>(kind)];
            EXPECT_EQ(alpha_at(layer, 47, 32) == 0, kind == AlphaMode::premultiplied) << "glow hides nothing if it can";
        }
    }
}

TEST(AlphaMode, WhiteSmokeLeavesNoFringeOnWhite) {
    Scene scene = ortho_scene(R"("emitters": [{"bursts": [{"count": 1}], "size": 50}])");
    scene.output.transparent = scene.post.dither = true;
    const Image layer = render(scene);
    EXPECT_EQ(alpha_at(layer, 1, 1), 0);
    for (int x = 0; x < 64; ++x) {
        const double alpha = alpha_at(layer, x, 32) / 255.0;
        EXPECT_GT(255 * linear_to_srgb(red_at(layer, x, 32) * alpha + 1 - alpha), 253.5) << x;
    }
}

TEST(AlphaMode, ForSrgbBlendingIsRightOverWhiteToo) {
    Scene scene =
        ortho_scene(R"("emitters": [{"bursts": [{"count": 1}], "size": 20, "color": [0.2, 0.2, 0.2], "alpha": 0.5,
                                              "draw": {"texture": "square"}}])");
    scene.output.transparent = true;
    scene.output.alpha = AlphaMode::straight_srgb;
    const Image layer = render(scene);
    const double alpha = alpha_at(layer, 32, 32) / 255.0;
    EXPECT_NEAR(levels_at(layer, 32, 32).r * alpha + 255 * (1 - alpha), 255 * linear_to_srgb(0.1 + 0.5), 1);
}

TEST(AlphaMode, SolidsAndTheGroundAreDrawnHiddenOrHoldouts) {
    // From above: a box on the left, a translucent sheet between it and the ground, and another under the ground.
    Scene scene = top_down_scene(
        R"("world": {"ground": {}, "props": [{"type": "box", "center": [-16, 9, 0], "size": [16, 2, 16]}]},
        "emitters": [{"bursts": [{"count": 1}], "size": 99, "position": [0, 5, 0], "alpha": 0.25, "draw": {"texture": "square"}},
                     {"bursts": [{"count": 1}], "size": 99, "position": [0, -5, 0], "alpha": 0.5, "draw": {"texture": "square"}}])");
    scene.output.transparent = true;
    scene.output.alpha = AlphaMode::premultiplied;
    struct Case {
        Matte matte;
        double on_box, beside;
    };
    const double both_sheets = 1 - 0.75 * 0.5;
    const std::array<Case, 4> cases{{{{Visibility::drawn, Visibility::hidden}, 1, both_sheets},
                                     {{Visibility::holdout, Visibility::drawn}, 0, 1},
                                     {{Visibility::drawn, Visibility::holdout}, 1, 0.25},
                                     {{Visibility::hidden, Visibility::hidden}, both_sheets, both_sheets}}};
    for (const RasterizerKind rasterizer : rasterizers) {
        for (const auto& [matte, on_box, beside] : cases) {
            scene.output.matte = matte;
            const Image layer = render(scene, rasterizer);
            EXPECT_NEAR(alpha_at(layer, 16, 32), 255 * on_box, 1) << on_box << " " << beside;
            EXPECT_NEAR(alpha_at(layer, 48, 32), 255 * beside, 1) << on_box << " " << beside;
            EXPECT_EQ(red_at(layer, 16, 32) == 0, on_box == 0);
        }
    }
}

TEST(PixelFormats, FloatIsExposedButNotToneMappedAnd16BitHasTheExactSrgbCurve) {
    Scene scene = ortho_scene(R"("post": {"exposure": 1}, "emitters": [{"bursts": [{"count": 1}], "size": 20,
        "color": [7.5, 0.25, 0.015625], "alpha": 0.5, "draw": {"texture": "square"}}])");
    const size_t middle = 32 * 64 + 32;
    const Frame opaque = render_all_formats(scene);
    EXPECT_EQ(opaque.linear.pixels.at(middle), glm::vec4(7.5, 0.25, 0.015625, 1));
    EXPECT_NEAR(opaque.srgb16.rgba.at(4 * middle + 1), 65535 * linear_to_srgb(0.25), 2);
    EXPECT_NEAR(opaque.srgb16.rgba.at(4 * middle + 2), 65535 * linear_to_srgb(0.015625), 2);
    EXPECT_EQ(opaque.srgb8.rgba, render(scene).rgba);

    scene.output.transparent = true;
    scene.post.tonemap = Tonemap::filmic;
    const Frame layer = render_all_formats(scene, RasterizerKind::gl);
    EXPECT_LT(glm::distance(layer.linear.pixels.at(middle), glm::vec4(7.5, 0.25, 0.015625, 0.5)), 0.01);
    EXPECT_EQ(layer.linear.pixels.at(0), glm::vec4(0));
}

TEST(Alpha, TheHorizonOfAHoldoutLeavesNoLineUnderAMovingCamera) {
    for (const char* world : {R"({"ground": {}})", R"({"props": [{"type": "plane"}]})"}) {
        Scene scene = parse_scene(fmt::format(R"({{"output": {{"size": [64, 63]}}, "world": {},
            "camera": {{"position": {{"over": "time", "keys": [[0, [0, 2, 8]], [1, [0, 2.2, 8]]]}}, "target": [0, 2, 0]}},
            "emitters": [{{"bursts": [{{"count": 1}}], "size": 3, "alpha": 0.5, "position": [0, 2, 0],
                           "draw": {{"texture": "square"}}}}]}})",
                                              world));
        scene.post.dither = false;
        scene.output.transparent = true;
        scene.output.matte = {Visibility::holdout, scene.world.ground ? Visibility::holdout : Visibility::hidden};
        const gl::Context context;
        Renderer renderer(to_render_scene(scene), RasterizerKind::cpu);
        Simulation simulation(to_simulation_setup(scene));
        for (int64_t frame = 0; frame < 30; ++frame) {
            simulation.advance_to(scene.output.fps.time_of(frame));
            renderer.capture(simulation, frame);
            renderer.draw();
            Image layer;
            renderer.read(layer);
            for (int y = 24; y < 40; ++y) ASSERT_NEAR(alpha_at(layer, 32, y), 127.5, 1) << frame << " " << y;
        }
    }
}

}  // namespace
}  // namespace plume
