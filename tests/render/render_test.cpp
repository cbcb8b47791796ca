/// Post-processing, a static world, and splats in it.

#include <numbers>

#include "core/simd/instruction_set.h"
#include "media/image/png.h"
#include "media/import/image_loader.h"
#include "render/render_helpers.h"
#include "render/shaders.h"

namespace plume {
namespace {

std::string one_particle(const std::string& members) {
    return R"({"bursts": [{"count": 1}], )" + members + "}";
}

/// Red and green above blue and white.
ImageFile quadrant_image() {
    const std::array<glm::vec4, 4> colors{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};
    auto image = std::make_shared<LinearImage>(LinearImage{{64, 64}});
    for (int index = 0; index < 64 * 64; ++index) image->pixels.push_back(colors[index / 2048 * 2 + index % 64 / 32]);
    return {"quarters.png", image};
}

TEST(Shaders, EachLinksWithNoneAndWithAllOfItsDefines) {
    const gl::Context context;
    for (const auto& [name, text] : shader_files()) {
        if (!name.ends_with(".frag")) continue;
        const char* vertex = name == "splat.frag"                             ? "splat.vert"
                             : text.find("surface.glsl") != std::string::npos ? "geometry.vert"
                                                                              : "fullscreen.vert";
        ShaderDefines all;
        for (size_t at = text.find("#ifdef "); at != std::string::npos; at = text.find("#ifdef ", at + 1)) {
            all.push_back({text.substr(at + 7, text.find('\n', at) - at - 7), true});
        }
        EXPECT_NO_THROW(load_program(vertex, name)) << name;
        EXPECT_NO_THROW(load_program(vertex, name, all)) << name;
    }
}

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

TEST(World, AMatteSurfaceFollowsLambertAndAPointLightTheInverseSquare) {
    const Scene scene = top_down_scene(R"("world": {"ground": {"color": [0.5, 0.5, 0.5], "mottle": 0}, "lights": {
        "sun": {"direction": [3, 4, 0], "intensity": 0.5}, "sky": [0.2, 0.2, 0.2],
        "points": [{"position": [0.5, 4, 0.5], "intensity": 16, "radius": 0.01}]}})");
    const Image image = render(scene);
    for (const int x : {0, 3, 30}) {
        const double point_light = 16 * 4 / std::pow(x * x + 16, 1.5);
        EXPECT_NEAR(red_at(image, 32 + x, 32), 0.5 * (0.5 * 0.8 + 0.2 + point_light), 0.01) << x;
    }
}

TEST(World, APlateCastsItsShadowAlongTheSunAndHasSmoothEdges) {
    const Image image = render(top_down_scene(R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0},
        "lights": {"sun": {"direction": [1, 1, 0], "intensity": 1}, "sky": [0, 0, 0]},
        "props": [{"type": "plane", "center": [10.5, 20, 0], "size": [10, 10], "material": {"color": [0, 0, 0]}}]})"));
    const double lit = std::sqrt(0.5);
    EXPECT_NEAR(red_at(image, 32 - 10, 32), 0, 0.01);
    EXPECT_NEAR(red_at(image, 32 - 20, 32), lit, 0.01);
    EXPECT_NEAR(red_at(image, 32 + 15, 32), lit / 2, 0.01);
}

TEST(World, TheGroundFillsAnOrthographicViewThatLooksDownAndShowsWhatLiesOnIt) {
    const std::string ground = R"("world": {"background": [1, 1, 1], "ground": {"color": [0, 0, 0]}})";
    EXPECT_EQ(total_red(render(ortho_scene(ground, "[0, 5, 20]"))), 0);
    const Image image = render(top_down_scene(ground + R"(, "emitters": [)" +
                                              one_particle(R"("size": 8, "draw": {"texture": "square"})") + "]"));
    EXPECT_NEAR(total_red(image), 64, 0.1);
}

TEST(World, HazeFollowsTheDistance) {
    const Image image = render(ortho_scene(R"("world": {"haze": {"distance": 50, "color": [1, 1, 1]},
        "props": [{"type": "plane", "normal": [0, 0, 1], "material": {"color": [0, 0, 0]}}]})"));
    EXPECT_NEAR(red_at(image, 20, 20), 1 - std::exp(-2), 0.01);
}

TEST(World, ImagesAreUprightOnTheSkyAndTheGround) {
    Scene scene = top_down_scene(
        R"("world": {"ground": {"mottle": 0, "tile_size": 64}, "lights": {"sun": {"intensity": 0}, "sky": [1, 1, 1]}})");
    scene.world.ground->file = quadrant_image();
    const Image ground = render(scene);
    EXPECT_EQ(levels_at(ground, 48, 48), Vec3(255, 0, 0));
    EXPECT_EQ(levels_at(ground, 48, 16), Vec3(0, 0, 255));

    scene = ortho_scene(R"("world": {"sky": {}})");
    scene.world.sky->file = quadrant_image();
    const Image sky = render(scene);
    EXPECT_EQ(levels_at(sky, 8, 8), Vec3(255, 0, 0));
    EXPECT_EQ(levels_at(sky, 56, 8), Vec3(0, 255, 0));
    EXPECT_EQ(levels_at(sky, 8, 56), Vec3(0, 0, 255));
}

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

TEST(Rasterizers, AgreeWithinTwoLevels) {
    Scene scene = all_features_scene();
    std::get<Sprite>(scene.emitters.back().look.draw).texture = TextureFile{quadrant_image(), 2, 1};
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 15), render(scene, RasterizerKind::gl, 15)), 2);
    scene.world = {};
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 15), render(scene, RasterizerKind::gl, 15)), 2);
}

TEST(Frames, AreTheSameAloneAsInTheirRunAndOnEveryInstructionSet) {
    Scene scene = all_features_scene();
    const Image in_run = render(scene, RasterizerKind::cpu, 12, 4);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_TRUE(render(scene, RasterizerKind::cpu, 15).rgba == in_run.rgba) << name;
    }
    cap_instruction_set("");

    scene.camera =
        parse_scene(R"({"camera": {"position": {"over": "time", "keys": [[0, [1, 2, 6]], [1, [6, 1, 2]]]}}})").camera;
    for (const RasterizerKind rasterizer : rasterizers) {
        EXPECT_TRUE(render(scene, rasterizer, 15).rgba == render(scene, rasterizer, 13, 3).rgba);
    }
}

TEST(Frames, DependOnTheViewAndNotOnHowFarTheTargetIsOrWhereThingsCameFrom) {
    const Scene still = all_features_scene();
    const Image expected = render(still, RasterizerKind::cpu, 15);
    for (const double distance : {0.02, 2000.0}) {
        Scene scene = still;
        scene.camera.target = glm::mix(still.camera.position.min, still.camera.target.min, distance);
        EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 15), expected), 1) << distance;
    }
    Scene scene = still;
    const auto animate_arrival = [](Value& position) {
        position.curve = {CurveInput::time, {{0, position.min + Vec3(60, 0, 0)}, {0.05, position.min}}};
        position.min = position.max = Vec3(1.0);
    };
    animate_arrival(scene.emitters.at(2).emitter.position);
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 15), expected), 1);
}

/// scripts/renew-references redraws the files.
void expect_matches_reference(const std::string& name, const Image& image) {
    const std::filesystem::path path = render_test_dir / "references" / (name + ".png");
    if (std::getenv("PLUME_RENEW_REFERENCES") != nullptr) {
        AtomicFile file(path);
        write_png(image, file);
        file.commit();
    }
    Image reference{image.size};
    for (const glm::vec4& pixel : load_image(path).pixels) {
        for (int channel = 0; channel < 4; ++channel)
            reference.rgba.push_back(std::lround(255 * linear_to_srgb(pixel[channel])));
    }
    // Drivers differ a little in their filtering and their arithmetic.
    EXPECT_LT(rms_difference(image, reference), 2) << name;
}

TEST(Reference, Everything) {
    expect_matches_reference("everything", render(all_features_scene(), RasterizerKind::cpu, 15));
}

TEST(Reference, DraftsOfTheBundledScenes) {
    for (const char* name : {"campfire", "smoke-tube-classic", "explosion"}) {
        Scene scene = load_scene(bundled_scene(name)).scene;
        scene.output.size = {256, 144};
        scene.output.detail = 0.05;
        expect_matches_reference(name, render(scene, RasterizerKind::cpu, 30));
    }
}

}  // namespace
}  // namespace plume
