/// The shading of a world that does not change.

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

}  // namespace
}  // namespace plume
