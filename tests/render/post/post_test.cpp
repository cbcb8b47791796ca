/// Exposure, bloom, the tone map, sRGB and dither.

#include "gl/context.h"
#include "gl/readback.h"
#include "render/post/post_parameters.h"
#include "render/post/tone_mapper.h"
#include "render/render_helpers.h"
#include "render/screen_pass.h"

namespace plume {
namespace {

TEST(Post, EverySrgbLevelComesOutAsItWentIn) {
    Scene scene = ortho_scene(R"("emitters": [])");
    for (int level = 0; level < 256; ++level) {
        const Vec3 position(level % 16 * 4 - 30, 30 - level / 16 * 4, 0);
        scene.emitters.push_back(
            {{.name = std::to_string(level), .position = position, .bursts = {{0, 1}}},
             {.size = 4, .color = Color::from_srgb(level * 0x10101), .draw = Sprite{BuiltInTexture::square}}});
    }
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image image = render(scene, rasterizer);
        for (int level = 0; level < 256; ++level) {
            EXPECT_EQ(levels_at(image, level % 16 * 4 + 1, level / 16 * 4 + 2), Vec3(level));
        }
    }
}

TEST(Post, DitherGivesAColourBetweenTwoLevelsOnAverageAndChangesWithTheFrame) {
    Scene scene = ortho_scene(R"("post": {})");
    scene.post.dither = true;
    scene.world.background = {Vec3(srgb_to_linear(40.4 / 255))};
    const Image image = render(scene);
    EXPECT_NEAR(255 * linear_to_srgb(total_red(image) / (64 * 64)), 40.4, 0.1);
    EXPECT_NE(image.rgba, render(scene, RasterizerKind::cpu, 1).rgba);
}

TEST(Post, BloomSpreadsLightAndKeepsIt) {
    Scene scene = ortho_scene(R"("emitters": [)" + one_particle(R"("size": 8, "draw": {"texture": "square"})") + "]");
    scene.output.size = {512, 512};
    for (const double bloom : {0.3, 1.0}) {
        scene.post.bloom = bloom;
        const Image image = render(scene);
        EXPECT_NEAR(total_red(image), 64 * 64, 0.02 * 64 * 64) << bloom;
        EXPECT_GT(red_at(image, 256 + 64, 256), 0.005 * bloom);
    }
}

TEST(Post, BloomKeepsASparksLightWhereverItIsInAFrameOfAnySize) {
    Scene scene = ortho_scene(R"("post": {"bloom": 1}, "emitters": [)" +
                              one_particle(R"("size": 2, "color": [60, 0, 0], "draw": {"texture": "square"})") + "]");
    for (const Size size : {Size{320, 180}, Size{161, 97}}) {
        scene.output.size = size;
        scene.camera.ortho_height = size.height;
        for (const double y : {0, 2, 4, 6}) {
            scene.emitters[0].emitter.position = Vec3(y, y, 0);
            EXPECT_NEAR(total_red(render(scene)), 4 * 60, 12) << size.height << " " << y;
        }
    }
}

TEST(Post, ExposureBringsBackLightBeyondHalfFloats) {
    for (const std::string world :
         {R"({"background": [524288, 0, 0]})",
          R"({"ground": {"color": [0.5, 0.5, 0.5], "mottle": 0}, "lights": {"sky": [1e6, 0, 0]}})"}) {
        const Scene scene = top_down_scene(R"("post": {"exposure": -20}, "world": )" + world);
        for (const RasterizerKind rasterizer : rasterizers)
            EXPECT_NEAR(red_at(render(scene, rasterizer), 5, 5), 0.49, 0.02);
    }
}

TEST(Post, FilmicKeepsMidGreyAndTheHueOfFire) {
    Scene scene =
        ortho_scene(R"("post": {"tonemap": "filmic", "exposure": 1}, "world": {"background": [0.09, 0.09, 0.09]})");
    EXPECT_NEAR(red_at(render(scene), 5, 5), 0.18, 0.005);
    scene.world.background = {{5, 1, 0}};
    const Vec3 fire = levels_at(render(scene), 5, 5);
    EXPECT_LT(fire.r, 255);
    EXPECT_GT(fire.r, fire.g + 15);
    EXPECT_GT(fire.g, fire.b + 50);
}

/// The 8-bit levels of `color` under the photographic tone map, at each quarter of a stop from 1/4 to 128 times.
std::vector<Vec3> photographic_ramp(const glm::vec3& color) {
    Frame frame{.linear = {{37, 1}}};
    for (int index = 0; index < frame.linear.size.width; ++index)
        frame.linear.pixels.emplace_back(color * std::exp2(0.25F * static_cast<float>(index) - 2), 1);
    const int width = frame.linear.size.width;
    ToneMapper(frame.linear.size, Tonemap::photographic, std::nullopt, {.srgb16 = true}).finish(frame, 0);
    std::vector<Vec3> levels;
    for (int index = 0; index < 4 * width; index += 4)
        levels.push_back(glm::round(
            Vec3(frame.srgb16.rgba[index], frame.srgb16.rgba[index + 1], frame.srgb16.rgba[index + 2]) / 257.0));
    return levels;
}

TEST(Post, PhotographicKeepsMidGrey) {
    const Scene scene =
        ortho_scene(R"("post": {"tonemap": "photographic"}, "world": {"background": [0.18, 0.18, 0.18]})");
    EXPECT_EQ(levels_at(render(scene), 5, 5), Vec3(std::round(255 * linear_to_srgb(0.18))));
}

TEST(Post, PhotographicTakesAnyHueToWhiteWithNoStep) {
    for (const glm::vec3& color : {glm::vec3(1, 0.15, 0), glm::vec3(1, 0, 0), glm::vec3(0, 1, 0), glm::vec3(0, 0, 1)}) {
        const std::vector<Vec3> ramp = photographic_ramp(color);
        EXPECT_EQ(ramp.back(), Vec3(255));
        for (size_t index = 1; index < ramp.size(); ++index) {
            const Vec3 step = ramp[index] - ramp[index - 1];
            EXPECT_LE(max_component(-step), 0);
            EXPECT_LT(max_component(step), 50);
        }
    }
}

TEST(Post, PhotographicFireTurnsYellowBeforeItPales) {
    for (const float green : {0.06F, 0.13F, 0.2F}) {  // black bodies from 1200 to 1800 K
        for (const Vec3& level : photographic_ramp({1, green, 0})) {
            EXPECT_TRUE(level.g > 200 || level.b < 64) << "salmon at " << level.g;
            EXPECT_TRUE(level.g < 240 || level.b > 128) << "lemon at " << level.b;
        }
    }
}

TEST(Post, TheShaderWritesWholeLevelsSoThatGlHasNothingToRound) {
    const gl::Context context;
    std::vector<glm::vec4> pixels;
    for (int index = 0; index < 64; ++index) pixels.emplace_back(static_cast<float>(index) / 71);
    gl::Texture radiance({64, 1}, gl::Format::rgba32f);
    radiance.upload(pixels);
    const gl::RenderTarget target({64, 1}, gl::Format::rgba32f);
    for (const bool has_alpha : {false, true}) {
        Scene scene = ortho_scene(R"("post": {"tonemap": "none"})");
        scene.output.transparent = has_alpha;
        scene.output.alpha = AlphaMode::premultiplied;
        ScreenPass(ShaderStage::fragment, "post_pass.glsl", {},
                   PostParameters(to_render_scene(scene)).features(gl::Format::rgba8))
            .draw(target, {{"frame", &radiance}, {"remaining_gain", 1.F}, {"max_level", 255.F}});
        gl::Download(target.texture).finish(pixels);
        EXPECT_NEAR(pixels[40].r, linear_to_srgb(40.0 / 71), 0.6 / 255);
        for (const glm::vec4& pixel : pixels) EXPECT_LT(glm::distance(255.F * pixel, glm::round(255.F * pixel)), 1e-3);
    }
}

}  // namespace
}  // namespace plume
