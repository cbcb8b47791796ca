/// Transparent frames, holdouts, and the pixel formats with more than 8 bits.

#include "render/frames.h"

namespace plume {
namespace {

Frame all_forms_of(const Scene& scene, Splatter splatter = Splatter::cpu) {
    const gl::Context context;
    Renderer renderer(staging_of(scene), splatter, {true, true, true});
    Simulation simulation(setup_of(scene));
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
    return flat_scene(R"("post": {"bloom": 0.1, "tonemap": "filmic"}, "emitters": [
        {"bursts": [{"count": 1}], "size": 30, "position": [-10, 0, 0], "color": "#506070", "alpha": 0.6},
        {"bursts": [{"count": 1}], "size": 20, "position": [8, 0, 1], "color": [4, 1, 0.1], "draw": {"blend": "add"}}])");
}

TEST(Alpha, EachModeCompositedOverBlackIsTheRenderOnBlack) {
    for (const Splatter splatter : splatters) {
        Scene scene = smoke_and_fire();
        const Image on_black = render(scene, splatter);
        scene.world.background = {Vec3(0.5)};
        scene.world.sky.emplace();
        scene.output.transparent = true;
        for (const Alpha kind : {Alpha::straight, Alpha::straight_srgb, Alpha::premultiplied}) {
            scene.output.alpha = kind;
            const Image layer = render(scene, splatter);
            double worst = 0;
            for (size_t at = 0; at < layer.rgba.size(); ++at) {
                if (at % 4 == 3) continue;
                const double level = layer.rgba[at];
                const double alpha = kind == Alpha::premultiplied ? 1 : layer.rgba[at | 3U] / 255.0;
                const double laid =
                    kind == Alpha::straight ? 255 * linear_to_srgb(alpha * srgb_to_linear(level / 255)) : alpha * level;
                worst = std::max(worst, std::abs(laid - on_black.rgba[at]));
            }
            EXPECT_LT(worst, 1.3) << alpha_names[static_cast<size_t>(kind)];
            EXPECT_EQ(alpha_at(layer, 47, 32) == 0, kind == Alpha::premultiplied) << "glow hides nothing if it can";
        }
    }
}

TEST(Alpha, WhiteSmokeLeavesNoFringeOnWhite) {
    Scene scene = flat_scene(R"("emitters": [{"bursts": [{"count": 1}], "size": 50}])");
    scene.output.transparent = scene.post.dither = true;
    const Image layer = render(scene);
    EXPECT_EQ(alpha_at(layer, 1, 1), 0);
    for (int x = 0; x < 64; ++x) {
        const double alpha = alpha_at(layer, x, 32) / 255.0;
        EXPECT_GT(255 * linear_to_srgb(red_at(layer, x, 32) * alpha + 1 - alpha), 253.5) << x;
    }
}

TEST(Alpha, ForSrgbBlendingIsRightOverWhiteToo) {
    Scene scene =
        flat_scene(R"("emitters": [{"bursts": [{"count": 1}], "size": 20, "color": [0.2, 0.2, 0.2], "alpha": 0.5,
                                              "draw": {"texture": "square"}}])");
    scene.output.transparent = true;
    scene.output.alpha = Alpha::straight_srgb;
    const Image layer = render(scene);
    const double alpha = alpha_at(layer, 32, 32) / 255.0;
    EXPECT_NEAR(levels_at(layer, 32, 32).r * alpha + 255 * (1 - alpha), 255 * linear_to_srgb(0.1 + 0.5), 1);
}

TEST(Alpha, SolidsAndTheGroundAreDrawnHiddenOrHoldouts) {
    // From above: a box on the left, a translucent sheet between it and the ground, and another under the ground.
    Scene scene =
        from_above(R"("world": {"ground": {}, "props": [{"type": "box", "center": [-16, 9, 0], "size": [16, 2, 16]}]},
        "emitters": [{"bursts": [{"count": 1}], "size": 99, "position": [0, 5, 0], "alpha": 0.25, "draw": {"texture": "square"}},
                     {"bursts": [{"count": 1}], "size": 99, "position": [0, -5, 0], "alpha": 0.5, "draw": {"texture": "square"}}])");
    scene.output.transparent = true;
    scene.output.alpha = Alpha::premultiplied;
    struct Case {
        Matte matte;
        double on_box, beside;
    };
    const double both_veils = 1 - 0.75 * 0.5;
    const std::array<Case, 4> cases{{{{Showing::drawn, Showing::hidden}, 1, both_veils},
                                     {{Showing::holdout, Showing::drawn}, 0, 1},
                                     {{Showing::drawn, Showing::holdout}, 1, 0.25},
                                     {{Showing::hidden, Showing::hidden}, both_veils, both_veils}}};
    for (const bool is_draft : {false, true}) {  // a draft packs its samples, as a moving world does
        for (const Splatter splatter : splatters) {
            for (const auto& [matte, on_box, beside] : cases) {
                scene.output.matte = matte;
                const gl::Context context;
                Renderer renderer(staging_of(scene), splatter);
                Simulation simulation(setup_of(scene));
                simulation.advance_to(0);
                renderer.set_draft(is_draft);
                renderer.capture(simulation, 0);
                renderer.draw();
                Image layer;
                renderer.read(layer);
                EXPECT_NEAR(alpha_at(layer, 16, 32), 255 * on_box, 1) << is_draft << " " << on_box << " " << beside;
                EXPECT_NEAR(alpha_at(layer, 48, 32), 255 * beside, 1) << is_draft << " " << on_box << " " << beside;
                EXPECT_EQ(red_at(layer, 16, 32) == 0, on_box == 0);
            }
        }
    }
}

TEST(PixelFormats, FloatIsExposedButNotToneMappedAnd16BitHasTheExactSrgbCurve) {
    Scene scene = flat_scene(R"("post": {"exposure": 1}, "emitters": [{"bursts": [{"count": 1}], "size": 20,
        "color": [7.5, 0.25, 0.015625], "alpha": 0.5, "draw": {"texture": "square"}}])");
    const size_t middle = 32 * 64 + 32;
    const Frame opaque = all_forms_of(scene);
    EXPECT_EQ(opaque.light.pixels.at(middle), glm::vec4(7.5, 0.25, 0.015625, 1));
    EXPECT_NEAR(opaque.words.rgba.at(4 * middle + 1), 65535 * linear_to_srgb(0.25), 2);
    EXPECT_NEAR(opaque.words.rgba.at(4 * middle + 2), 65535 * linear_to_srgb(0.015625), 2);
    EXPECT_EQ(opaque.bytes.rgba, render(scene).rgba);

    scene.output.transparent = true;
    scene.post.tonemap = Tonemap::filmic;
    const Frame layer = all_forms_of(scene, Splatter::gl);
    EXPECT_LT(glm::distance(layer.light.pixels.at(middle), glm::vec4(7.5, 0.25, 0.015625, 0.5)), 0.01);
    EXPECT_EQ(layer.light.pixels.at(0), glm::vec4(0));
}

}  // namespace
}  // namespace plume
