#include <fmt/core.h>
#include <numeric>
#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "render/linear_frame.h"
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
    const Scene scene = top_down_scene(
        R"("world": {"lights": {"sun": {"direction": [1, 1, 0], "intensity": 1}, "sky": [0, 0, 0]},
        "ground": {"color": [1, 1, 1], "mottle": 0}, "props": [{"type": "box", "center": [20, 21, 20], "size": [12, 0.1, 12]}]}, "emitters": [)" +
        cube(R"("size": 10, "position": [20, 20, 0])") + "," + cube(R"("size": 2, "position": [2, 1, 0])") + "," +
        cube(R"("size": 2, "position": [1, 1, 20])") + "," + cube(R"("size": 2, "position": [0, 1, -20])") + "]");
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image image = render(scene, rasterizer);
        const auto red_above = [&](int x, int z) { return red_at(image, 32 + x, 32 + z); };
        EXPECT_NEAR(red_above(-20, 0), std::sqrt(0.5), 0.01);
        EXPECT_NEAR(red_above(0, -20), std::sqrt(0.5), 0.01);
        for (const auto& [x, z] : {std::pair{-4, 0}, {2, 0}, {1, 20}})
            EXPECT_LT(red_above(x, z), 0.02) << x << " " << z;
    }
}

TEST(MeshParticles, LookTheSameInGl) {
    for (const char* draw : {R"("builtin:cube")", R"("builtin:coin", "metal": true, "gloss": 0.7)",
                             R"("builtin:leaf", "gloss": 0.4)", R"("builtin:knot")"}) {
        const Scene scene = parse_scene(fmt::format(
            R"({{"output": {{"size": [200, 150]}}, "post": {{"dither": false, "exposure": 0.5}}, "camera": {{"position": [0, 2, 5], "target": [0, 1, 0]}},
            "world": {{"sky": {{}}, "haze": {{"distance": 40}}, "ground": {{"mottle": 0}}, "lights": {{"points": [{{"position": [-1, 2, 2], "intensity": 2}}]}},
                      "props": [{{"type": "box", "center": [1, 1, 2], "size": [1, 2, 0.05], "material": {{"type": "glass", "color": [0.2, 1, 0.2], "opacity": 0.3}}}}]}},
            "emitters": [{{"bursts": [{{"count": 8}}], "position": [0, 1, 0], "shape": {{"type": "box", "size": [4, 2, 2]}}, "size": 1.2,
                          "color": [0.8, 0.4, 0.2], "draw": {{"type": "mesh", "file": {}, "tumble": 90}}}}]}})",
            draw));
        Scene bare = scene;
        bare.emitters.clear();
        const Image expected = render(scene, RasterizerKind::cpu, 5);
        EXPECT_GT(rms_difference(render(bare), expected), 10) << draw;
        EXPECT_LT(rms_difference(render(scene, RasterizerKind::gl, 5), expected), 1.5) << draw;
    }
}

TEST(MeshParticles, AreIdenticalForEveryThreadCountAndInstructionSet) {
    const Scene scene = parse_scene(
        R"({"output": {"size": [101, 70]}, "camera": {"position": [0, 1, 1.2], "target": [0, 1, 0]}, "world": {"ground": {}},
        "emitters": [{"bursts": [{"count": 200}], "position": [0, 1, 0], "shape": {"type": "box", "size": [3, 2, 3]}, "size": 0.4,
                      "draw": {"type": "mesh", "file": "builtin:leaf", "gloss": 0.5, "tumble": 90}}]})");
    const auto draw = [&] { return LinearFrame(scene, RasterizerKind::cpu, 0.2).frame.linear.pixels; };
    const std::vector<glm::vec4> first = draw();
    const ThreadLimit limit(1);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_TRUE(draw() == first) << name;
    }
    cap_instruction_set("");
}

TEST(MeshParticles, FollowAChangeOfMesh) {
    const auto scene_of = [](std::string_view mesh) {
        return ortho_scene(
            R"("emitters": [)" +
            one_particle(fmt::format(R"("size": 30, "draw": {{"type": "mesh", "file": "builtin:{}"}})", mesh)) + "]");
    };
    const Image expected = render(scene_of("knot"), RasterizerKind::gl);
    const gl::Context context;
    Renderer renderer(to_render_scene(scene_of("cube")), RasterizerKind::gl);
    Simulation simulation(to_simulation_setup(scene_of("cube")));
    simulation.advance_to(0);
    Image image;
    for (const char* mesh : {"cube", "coin", "knot"}) {
        renderer.update_scene(to_render_scene(scene_of(mesh)));
        renderer.capture(simulation, 0);
        renderer.draw();
        renderer.read(image);
    }
    EXPECT_TRUE(image.rgba == expected.rgba);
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
