/// The shading of a world that does not change.

#include <numbers>

#include "render/render_helpers.h"

namespace plume {
namespace {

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

TEST(World, AnOrthographicViewShowsWhatStandsOnAllTheGroundThatItDraws) {
    const std::string members = R"("world": {"ground": {"mottle": 0}, "props": [
        {"type": "box", "center": [-12, 10, 40], "size": [8, 20, 8], "material": {"color": [1, 0, 0]}}]},
        "emitters": [)" + one_particle(R"("position": [12, 5, 40], "size": 8, "draw": {"texture": "square"})") +
                                "]";
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image near = render(ortho_scene(members, "[0, 5, 10]"), rasterizer);
        EXPECT_EQ(red_at(near, 32 + 12, 32 + 13), 1);
        EXPECT_LT(rms_difference(near, render(ortho_scene(members, "[0, 100, 200]"), rasterizer)), 1);
    }
}

TEST(World, HazeIsMeasuredFromAnOrthographicCameraThatHasBackedOff) {
    const Scene scene =
        ortho_scene(R"("world": {"ground": {"color": [0, 0, 0]}, "haze": {"distance": 10, "color": [1, 1, 1]}},
        "emitters": [)" +
                        one_particle(R"("position": [20, 3, 4], "size": 4, "color": [0, 0, 0],
                                          "draw": {"texture": "square"})") +
                        "]",
                    "[0, 6, 8]");
    const Image image = render(scene);
    EXPECT_NEAR(0.5 * (red_at(image, 5, 31) + red_at(image, 5, 32)), 1 - std::exp(-1.0), 0.01);
    EXPECT_NEAR(red_at(image, 32 + 20, 32), 1 - std::exp(-0.5), 0.01);
}

TEST(World, ACrowdOfSpheresKeepsItsAreaAndDoesNotShadowItself) {
    Scene scene =
        ortho_scene(R"("world": {"lights": {"sun": {"direction": [0, 0, 1], "intensity": 1}, "sky": [0, 0, 0]}})");
    for (int index = 0; index < 64; ++index) {
        const Vec3 center(index % 8 * 8 - 28, index / 8 * 8 - 28, 0);
        scene.world.props.push_back({Sphere{center, 3}, SolidMaterial{.color = {Vec3(1.0)}}});
    }
    // A Lambertian sphere that is lit from the camera has a mean radiance of 2 / 3.
    EXPECT_NEAR(total_red(render(scene)) / (64 * 9 * std::numbers::pi), 2.0 / 3, 0.02);
}

}  // namespace
}  // namespace plume
