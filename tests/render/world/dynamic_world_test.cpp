/// The world under a moving camera, with moving props, and with snow.

#include <numbers>

#include "core/errors.h"
#include "render/render_helpers.h"
#include "sim/snow/snow_cover.h"
#include "stage/view.h"

namespace plume {
namespace {

/// One renderer and one simulation, as a preview keeps them.
struct PersistentRenderer {
    explicit PersistentRenderer(const Scene& scene)
        : renderer(to_render_scene(scene), RasterizerKind::cpu), simulation(to_simulation_setup(scene)) {}

    Image frame(int64_t number) {
        simulation.advance_to(FrameRate().time_of(number));
        renderer.capture(simulation, number);
        renderer.draw();
        Image image;
        renderer.read(image);
        return image;
    }

    gl::Context context;
    Renderer renderer;
    Simulation simulation;
};

TEST(Orbit, RotatesTheKeyedPositionAboutTheVerticalThroughTheTarget) {
    Camera camera = parse_scene(R"({"camera": {"position": {"over": "time", "keys": [[0, [1, 5, 4]], [2, [1, 6, 7]]]},
                                            "target": [1, 0, 2], "orbit": {"period": 8}}})")
                        .camera;
    EXPECT_LT(glm::distance(View(camera, {4, 4}, 0).eye, Vec3(1, 5, 4)), 1e-12);
    EXPECT_LT(glm::distance(View(camera, {4, 4}, 2).eye, Vec3(6, 6, 2)), 1e-12);
    camera.orbit->period = -8;
    EXPECT_LT(glm::distance(View(camera, {4, 4}, 2).eye, Vec3(-4, 6, 2)), 1e-12);
    EXPECT_THROW(parse_scene(R"({"camera": {"orbit": {"period": 0}}})"), InputError);
}

TEST(MovingCamera, DrawsThePixelsOfAStaticOneInTheSamePose) {
    Scene still = all_features_scene();
    still.camera.shutter = 0;
    Scene moving = still;
    moving.camera.orbit = Orbit{1e6};
    for (const RasterizerKind rasterizer : rasterizers)
        EXPECT_LT(rms_difference(render(moving, rasterizer), render(still, rasterizer)), 0.3);
}

TEST(MovingCamera, KeepsSmoothEdges) {
    Scene scene = ortho_scene(R"("world": {"background": [1, 1, 1], "props": [
        {"type": "plane", "center": [0.5, 0, 0], "normal": [0, 0, 1], "size": [10, 10], "material": {"color": [0, 0, 0]}}]})");
    scene.camera.orbit = Orbit{};
    PersistentRenderer persistent(scene);
    EXPECT_NEAR(red_at(persistent.frame(0), 32 + 5, 32), 0.5, 0.01);
}

TEST(MovingCamera, SeesASphereFromOutsideAndFromInside) {
    for (const double distance : {30.0, 5.0}) {
        const Scene scene = parse_scene(fmt::format(
            R"({{"output": {{"size": [64, 64]}}, "camera": {{"position": [0, 0, {}], "target": [0, 0, 0], "orbit": {{}}}},
                "world": {{"lights": {{"sun": {{"intensity": 0}}, "sky": [0, 0, 0], "points": [{{"position": [0, 0, {}], "intensity": 100}}]}},
                          "props": [{{"type": "sphere", "radius": 10, "material": {{"color": [1, 1, 1]}}}}]}}}})",
            distance, distance));
        const double to_surface = distance > 10 ? distance - 10 : distance + 10;
        EXPECT_NEAR(red_at(render(scene), 32, 32), 100 / (to_surface * to_surface), 0.01) << distance;
    }
}

TEST(MovingCamera, ChoosesLevelsOfDetailFromItsOwnFrameAlone) {
    Scene scene = parse_scene(R"({"output": {"size": [64, 64]}, "world": {"ground": {"mottle": 0}},
        "camera": {"position": {"over": "time", "keys": [[0, [0, 1, 2]], [0.1, [0, 9, 40]]]}, "target": [0, 0, 0]}})");
    for (int index = 0; index < 16; ++index) scene.world.props.push_back({Sphere{Vec3(2 * index - 16, 0.5, 0), 0.5}});
    EXPECT_TRUE(render(scene, RasterizerKind::cpu, 0, 3).rgba == render(scene, RasterizerKind::cpu, 2).rgba);
}

TEST(ReusedRenderer, ReproducesItsPixelsAfterAnotherCamera) {
    Scene scene = all_features_scene();
    const Camera first = scene.camera;
    const Image expected = render(scene, RasterizerKind::cpu, 15);
    Scene other = scene;
    other.camera.position = Vec3(3, 2, 5);
    const Image side_view = render(other, RasterizerKind::cpu, 15);

    PersistentRenderer persistent(scene);
    persistent.frame(15);
    persistent.renderer.set_camera(other.camera);
    EXPECT_LT(rms_difference(persistent.frame(15), side_view), 2);

    persistent.renderer.set_camera(first);
    EXPECT_TRUE(persistent.frame(15).rgba == expected.rgba);
}

TEST(MovingProp, MovesItsShadowAndLeavesThatOfAStaticProp) {
    const Scene scene = top_down_scene(R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0},
        "lights": {"sun": {"direction": [1, 1, 0], "intensity": 1}, "sky": [0, 0, 0]}, "props": [
        {"type": "plane", "center": [10, 20, 20], "size": [8, 8]},
        {"type": "plane", "center": [10, 20, 0], "size": [8, 8],
         "motion": {"offset": {"over": "time", "keys": [[0, [0, 0, 0]], [1, [0, 0, -20]]]}}}]})");
    const Image image = render(scene, RasterizerKind::cpu, 30);
    EXPECT_NEAR(red_at(image, 32 - 10, 32 - 20), 0, 0.01);
    EXPECT_NEAR(red_at(image, 32 - 10, 32), std::sqrt(0.5), 0.01);
    EXPECT_NEAR(red_at(image, 32 - 10, 32 + 20), 0, 0.01);
    EXPECT_TRUE(render(scene, RasterizerKind::cpu, 28, 3).rgba == image.rgba);
}

TEST(MovingProp, CarriesItsMottleAndIsPositionedByConstants) {
    const auto slab = [](const std::string& motion) {
        return top_down_scene(
            R"("world": {"lights": {"sun": {"intensity": 0}, "sky": [1, 1, 1]}, "props": [{"type": "plane",
            "size": [200, 200], "material": {"mottle": 1, "mottle_size": 16}, "motion": )" +
            motion + "}]}");
    };
    const Image unrotated = render(slab("{}"));
    for (const char* rotation : {"[0, 180, 0]", R"({"over": "time", "keys": [[0, [0, 0, 0]], [1, [0, 180, 0]]]})"}) {
        const Image rotated = render(slab(fmt::format(R"({{"rotation": {}}})", rotation)), RasterizerKind::cpu, 30);
        EXPECT_GT(rms_difference(rotated, unrotated), 10);
        Image rotated_back = rotated;
        for (size_t index = 0; index < rotated.rgba.size(); ++index) {
            rotated_back.rgba[index] = rotated.rgba[(64 * 64 - 1 - index / 4) * 4 + index % 4];
        }
        EXPECT_LT(rms_difference(rotated_back, unrotated), 2.5) << rotation;
    }
}

/// 0.5 m falls within a second on a black ground, all over a map of 32 m and on a roof at X = 8.
Scene snow_scene(const std::string& eye) {
    return ortho_scene(
        R"("world": {"ground": {"color": [0, 0, 0], "mottle": 0}, "lights": {"sun": {"intensity": 0}, "sky": [1, 1, 1]}},
        "snow": {"size": 32, "cells": 64, "flake_volume": 0.01, "spread": 1.5, "color": [0.8, 0.8, 0.8], "dusting": 0.05},
        "colliders": [{"type": "plane", "visible": false},
                      {"type": "plane", "center": [8, 15, 0], "size": [8, 8], "visible": false}],
        "emitters": [{"position": [0, 20, 0], "shape": {"type": "box", "size": [32, 0, 32]}, "bursts": [{"count": 51200}],
                      "velocity": [0, -30, 0], "response": {"type": "kill"}, "draw": {"type": "none"}}])",
        eye);
}

TEST(SnowInTheWorld, WhitensTheMapTheRoofAndTheGroundBeyondAlike) {
    const Scene scene = snow_scene("[0, 100, 0]");
    EXPECT_EQ(total_red(render(scene)), 0);
    const Image image = render(scene, RasterizerKind::cpu, 30);
    for (const int x : {-30, -17, -16, -15, -6, 8}) EXPECT_NEAR(red_at(image, 32 + x, 32), 0.8, 0.02) << x;
    EXPECT_TRUE(render(scene, RasterizerKind::cpu, 18, 13).rgba == image.rgba);
}

TEST(SnowInTheWorld, LeavesTheShelteredGroundDarkAndCanBeHidden) {
    PersistentRenderer persistent(snow_scene("[0, 100, 100]"));
    const Image image = persistent.frame(30);
    EXPECT_LT(red_at(image, 32 + 8, 32), 0.01);
    EXPECT_GT(red_at(image, 32 - 8, 32), 0.7);
    persistent.renderer.set_snow_visible(false);
    EXPECT_EQ(total_red(persistent.frame(30)), 0);
    persistent.renderer.set_snow_visible(true);
    EXPECT_TRUE(persistent.frame(30).rgba == image.rgba);
}

TEST(SnowInAScene, NamesAFieldThatIsTooLargeForItsCells) {
    for (const char* field : {"spread", "flake_volume"}) {
        EXPECT_THAT([&] { parse_scene(fmt::format(R"({{"snow": {{"{}": 100}}}})", field)); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(fmt::format("snow.{}", field))));
    }
}

TEST(Snowstorm, MoreLandsEachSecondUnderMoreGravity) {
    const auto landed_in_ten_seconds = [](double strength) {
        Scene scene = load_scene(bundled_scene("snowstorm")).scene;
        scene.output.detail = 0.02;
        std::ranges::find(scene.forces, "gravity", &Force::name)->strength = strength;
        Simulation simulation(to_simulation_setup(scene));
        simulation.advance_to(5);
        simulation.snow()->clear();
        simulation.advance_to(15);
        return static_cast<double>(simulation.snow()->balance().landed);
    };
    // A fixed population lands once for each fall, at a speed of gravity / drag that it takes a moment to reach.
    EXPECT_NEAR(landed_in_ten_seconds(2) / landed_in_ten_seconds(1), 1.85, 0.15);
}

}  // namespace
}  // namespace plume
