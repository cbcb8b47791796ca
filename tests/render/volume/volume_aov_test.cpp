#include "raster/aov_renderer.h"
#include "render/render_helpers.h"

namespace plume {
namespace {

/// A ball of gas 0.5 m behind the target, after a third of a second. The image is 2 m wide.
struct GasBall {
    static constexpr double time = 1.0 / 3;
    static constexpr size_t center = 4 * (16 * 32 + 16);

    explicit GasBall(std::string_view source)
        : scene(parse_scene(fmt::format(R"({{"output": {{"size": [32, 32]}},
            "camera": {{"position": [0, 0, 9], "target": [0, 0, 0.5], "ortho_height": 2}},
            "forces": [{{"type": "air", "center": [0, 0, 0], "size": [2, 2, 2], "cell": 0.125,
                         "volume": {{"color": [0.1, 0, 0]}}, "sources": [{{"position": [0, 0, 0], "radius": 0.3, {}}}]}}]}})",
                                        source))),
          simulation(to_simulation_setup(scene)),
          renderer(to_render_scene(scene), 0.1) {
        simulation.advance_to(time);
    }

    Image draw(Aov aov) const { return renderer.draw(aov, simulation, time); }

    Scene scene;
    Simulation simulation;
    AovRenderer renderer;
};

TEST(VolumeAov, SmokeHasDepthAndIsLitWhiteFromSixSides) {
    const GasBall ball(R"("smoke": 30)");
    const Image depth = ball.draw(Aov::depth);
    // Its front is at most the source's radius nearer than its centre.
    EXPECT_NEAR(depth.rgba[GasBall::center] / 255.0, 0.5 + (0.5 - 0.3) / 2, 0.06);
    EXPECT_GT(depth.rgba[GasBall::center + 3], 250);
    EXPECT_EQ(depth.rgba[3], 0);
    const Image from_right = ball.draw(Aov::six_way_a);
    EXPECT_GT(levels_at(from_right, 19, 16).r, levels_at(from_right, 12, 16).r + 40);
    EXPECT_GT(levels_at(ball.draw(Aov::six_way_b), 16, 16).b, 170);
    EXPECT_EQ(levels_at(ball.draw(Aov::emission), 16, 16), Vec3(0.0));
}

TEST(VolumeAov, FireEmitsAndRises) {
    const GasBall ball(R"("fuel": 1)");
    EXPECT_GT(total_red(ball.draw(Aov::emission)), 2);
    const MotionImage motion = ball.renderer.draw_motion(ball.simulation, GasBall::time);
    glm::vec2 sum(0);
    for (size_t index = 0; index < motion.coverage.size(); ++index)
        sum += motion.displacement[index] * static_cast<float>(motion.coverage[index]);
    EXPECT_GT(sum.y, 2 * std::abs(sum.x));
}

}  // namespace
}  // namespace plume
