#include <fmt/core.h>
#include <numeric>
#include "render_helpers.h"
#include "support/files.h"

namespace plume {
namespace {

std::string cube(const std::string& members) {
    return one_particle(R"("draw": {"type": "mesh", "file": "builtin:cube"}, )" + members);
}

TEST(MeshParticles, AreSolidsOfTheirSize) {
    const Scene scene = ortho_scene(
        R"("world": {"lights": {"sun": {"direction": [0, 3, 4], "intensity": 1}, "sky": [0, 0, 0]}}, "emitters": [)" +
        cube(R"("size": 20, "color": [0.5, 0, 0])") + "," + one_particle(R"("size": 8, "position": [0, 0, 9])") + "," +
        one_particle(R"("size": 2, "position": [5, 5, 11], "color": [0, 1, 0], "draw": {"texture": "square"})") + "]");
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image image = render(scene, rasterizer);
        EXPECT_NEAR(total_red(image), (400 - 4) * 0.5 * 0.8, 2);
        EXPECT_EQ(levels_at(image, 32, 32).g, 0);
        EXPECT_EQ(levels_at(image, 37, 27).g, 255);
    }
}

TEST(MeshParticles, ShadowTheGroundAndEachOtherAndAreShadowedByProps) {
    const Image image = render(top_down_scene(
        R"("world": {"lights": {"sun": {"direction": [1, 1, 0], "intensity": 1}, "sky": [0, 0, 0]},
        "ground": {"color": [1, 1, 1], "mottle": 0}, "props": [{"type": "box", "center": [20, 21, 20], "size": [12, 0.1, 12]}]}, "emitters": [)" +
        cube(R"("size": 10, "position": [20, 20, 0])") + "," + cube(R"("size": 2, "position": [2, 1, 0])") + "," +
        cube(R"("size": 2, "position": [1, 1, 20])") + "," + cube(R"("size": 2, "position": [0, 1, -20])") + "]"));
    const auto red_above = [&](int x, int z) { return red_at(image, 32 + x, 32 + z); };
    EXPECT_NEAR(red_above(-20, 0), std::sqrt(0.5), 0.01);
    EXPECT_NEAR(red_above(0, -20), std::sqrt(0.5), 0.01);
    for (const auto& [x, z] : {std::pair{-4, 0}, {2, 0}, {1, 20}}) EXPECT_LT(red_above(x, z), 0.02) << x << " " << z;
}

TEST(MeshParticles, ComeToRestOnTheirBroadestSide) {
    for (const std::string floor :
         {R"("type": "plane")", R"("type": "box", "center": [0, -1, 0], "size": [50, 2, 50])"}) {
        const Scene scene = ortho_scene(
            R"("world": {"lights": {"sun": {"intensity": 0}}}, "forces": [{"type": "gravity"}], "colliders": [{"visible": false, )" +
            floor + R"(}],
            "emitters": [)" +
            one_particle(
                R"("position": [0, 2, 0], "life": 9, "size": 44.44, "response": {"type": "bounce", "restitution": 0},
            "draw": {"type": "mesh", "file": "builtin:coin", "tumble": 200})") +
            "]");
        const Image image = render(scene, RasterizerKind::cpu, 60);
        // A coin is 9% as thick as it is wide.
        for (int y = 24; y < 36; ++y) EXPECT_EQ(levels_at(image, 32, y).r > 0, y >= 28 && y < 32) << y << floor;
    }
}

class ManyLights : public InEmptyFolder {
protected:
    /// Sixteen copies of an effect, 16 m apart, seen from above.
    static Image grid_of(const std::string& part, RasterizerKind rasterizer) {
        save("part.json", part);
        std::string effects;
        for (int index = 0; index < 16; ++index)
            effects += fmt::format(R"({{"use": "part.json", "position": [{}, 0, {}]}},)", index % 4 * 16 - 24,
                                   index / 4 * 16 - 24);
        return render(
            top_down_scene(
                R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0}, "lights": {"sun": {"intensity": 0}, "sky": [0, 0, 0]}},
            "effects": [)" +
                effects + "]"),
            rasterizer);
    }
};

TEST_F(ManyLights, EachLampLightsItsOwnGround) {
    const double solid_angle = 4 * std::asin(0.2);  // of a pixel of 1 m, from 1 m above its centre
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image image = grid_of(
            R"({"world": {"lights": {"points": [{"position": [0.5, 1, 0.5], "intensity": 0.5, "radius": 1e-3}]}}})",
            rasterizer);
        for (int index = 0; index < 16; ++index)
            EXPECT_NEAR(red_at(image, index % 4 * 16 + 8, index / 4 * 16 + 8), 0.5 * solid_angle, 0.02);
    }
}

TEST_F(ManyLights, EachFireLightsItsOwnGroundAndCastsItsOwnShadows) {
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image image = grid_of(
            R"({"emitters": [{"bursts": [{"count": 1}], "position": [0, 2, 0], "size": 0.5, "temperature": 1500, "draw": {"blend": "add"}}],
            "world": {"lights": {"fire": 100, "hearth": {"position": [0, 2, 0]}}, "props": [{"type": "box", "center": [1, 1, 0], "size": [0.2, 2, 3]}]}})",
            rasterizer);
        const double first = red_at(image, 5, 8);
        EXPECT_GT(first, 0.05);
        for (int index = 0; index < 16; ++index) {
            const glm::ivec2 at(index % 4 * 16 + 8, index / 4 * 16 + 8);
            EXPECT_NEAR(red_at(image, at.x - 3, at.y) / first, 1, 0.15);
            EXPECT_LT(red_at(image, at.x + 2, at.y) / first, 0.4);  // the other fires still reach it
        }
    }
}

TEST_F(ManyLights, AnEffectHasOneMatte) {
    save("part.json", R"({"emitters": [)" + one_particle(R"("size": 4, "draw": {"texture": "square"})") + "," +
                          one_particle(R"("size": 4, "position": [0, 8, 0], "draw": {"texture": "square"})") + "]}");
    Scene scene = ortho_scene(
        R"("effects": [{"name": "a", "use": "part.json"}, {"name": "b", "use": "part.json", "position": [16, 0, 0], "scale": 2}])");
    scene.output.passes = {Pass::matte};
    const gl::Context context;
    Renderer renderer(to_render_scene(scene), RasterizerKind::cpu, {.linear = true});
    Simulation simulation(to_simulation_setup(scene));
    simulation.advance_to(0);
    renderer.capture(simulation, 0);
    renderer.draw();
    Frame frame;
    renderer.read(frame);
    ASSERT_EQ(frame.passes.size(), 2);
    EXPECT_EQ(frame.passes[1].name, "matte_b.A");
    EXPECT_NEAR(std::accumulate(frame.passes[0].values.begin(), frame.passes[0].values.end(), 0.0), 32, 0.5);
    EXPECT_NEAR(std::accumulate(frame.passes[1].values.begin(), frame.passes[1].values.end(), 0.0), 128, 1);
}

}  // namespace
}  // namespace plume
