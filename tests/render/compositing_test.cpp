/// Layers for a compositor: shadow catchers, holdouts and passes.

#include <map>

#include "raster/frame_passes.h"
#include "render/linear_frame.h"

namespace plume {
namespace {

const std::string shadowed_ground =
    R"("emitters": [{"name": "smoke", "bursts": [{"count": 20000}], "position": [0, 16, 0],
        "shape": {"type": "sphere", "radius": 6}, "size": 1, "alpha": 0.1, "draw": {"lit": true}},
        {"name": "fire", "bursts": [{"count": 1}], "position": [-20, 5, 20], "size": 3, "temperature": 2000, "draw": {"blend": "add"}}],
    "world": {"ground": {"mottle": 0, "color": [0.5, 0.5, 0.5]}, "lights": {"sun": {"direction": [-1, 1, 0]}}})";

TEST(Catcher, OverTheBareGroundEqualsTheDrawnGround) {
    for (const RasterizerKind rasterizer : rasterizers) {
        for (const bool camera_moves : {false, true}) {
            Scene scene = top_down_scene(shadowed_ground);
            if (camera_moves) scene.camera.orbit.emplace();
            const LinearFrame drawn(scene, rasterizer);
            const float bare = 0.5F * (0.25F + 0.8F * std::sqrt(0.5F));
            scene.output.transparent = true;
            scene.output.matte.ground = Visibility::catcher;
            scene.output.passes = {Pass::shadow, Pass::light};
            const LinearFrame caught(scene, rasterizer);
            for (const auto& [x, y] : {std::pair(48, 32), std::pair(12, 46), std::pair(60, 4)}) {
                EXPECT_NEAR(caught.at(x, y).r + (1 - caught.at(x, y).a) * bare, drawn.at(x, y).r,
                            0.01 + 0.01 * drawn.at(x, y).r);
                EXPECT_NEAR(caught.pass("shadow.A", x, y), caught.at(x, y).a, 2e-3);
                EXPECT_NEAR(caught.pass("light.R", x, y), caught.at(x, y).r, 2e-3);
            }
            EXPECT_GT(caught.at(48, 32).a, 0.3);
            EXPECT_GT(caught.at(12, 46).r, 0.01);
        }
    }
}

TEST(Catcher, KeepsTheShadowOfASolidOnlyIfThatIsDrawn) {
    Scene scene =
        top_down_scene(R"("world": {"ground": {}, "lights": {"sun": {"direction": [-1, 1, 0]}, "sky": [0, 0, 0]},
        "props": [{"type": "sphere", "center": [0, 16, 0], "radius": 6}]})");
    scene.output.transparent = true;
    scene.output.matte = {Visibility::drawn, Visibility::catcher};
    EXPECT_NEAR(LinearFrame(scene).at(48, 32).a, 1, 0.01);
    scene.output.matte.solids = Visibility::holdout;
    EXPECT_NEAR(LinearFrame(scene).at(48, 32).a, 0, 1e-3);
}

TEST(Passes, HoldWhatIsSeenAndAreHiddenBySolids) {
    const std::string square = R"("size": 12, "life": 9, "draw": {"texture": "square")";
    Scene scene = ortho_scene(
        R"("emitters": [)" +
        one_particle(
            R"("name": "dull", "position": [-20, 0, 20], "velocity": [30, 60, 0], "color": [0.5, 0.5, 0.5], )" +
            square + "}") +
        "," +
        one_particle(R"("name": "glow", "position": [20, 0, 0], "color": [3, 0, 0], )" + square +
                     R"(, "blend": "add"})") +
        "," +
        one_particle(R"("name": "hot", "position": [0, -20, 0], "temperature": 1500, "alpha": 0.5, )" + square + "}") +
        "," + one_particle(R"("name": "fourth", "position": [0, 20, 0], )" + square + "}") + R"(],
        "world": {"props": [{"type": "box", "center": [20, 5, 39], "size": [20, 10, 2], "motion": {"offset": {"keys": [[0, [0, 0, 0]], [1, [-90, 0, 0]]]}}}]})");
    scene.output.passes = {Pass::depth, Pass::motion, Pass::emission, Pass::smoke, Pass::heat, Pass::matte};
    for (const RasterizerKind rasterizer : rasterizers) {
        const LinearFrame frame(scene, rasterizer);
        const auto expect = [&](int x, int y, const std::map<std::string, float>& channels) {
            for (const auto& [name, value] : channels)
                EXPECT_NEAR(frame.pass(name, x, y), value, 0.02) << name << " at " << x << ", " << y;
        };
        expect(12, 32,
               {{"Z", 80},
                {"motion.X", 1},
                {"motion.Y", 2},
                {"smoke.R", 0.5},
                {"smoke.A", 1},
                {"emission.R", 0},
                {"matte_dull.A", 1},
                {"matte_glow.A", 0},
                {"heat.A", 0}});
        expect(52, 35, {{"Z", 100}, {"emission.R", 3}, {"smoke.R", 0}, {"matte_glow.A", 1}});
        expect(52, 29, {{"Z", 60}, {"emission.R", 0}, {"matte_glow.A", 0}, {"motion.X", -3}});
        expect(32, 52, {{"heat.A", 0.5}, {"matte_hot.A", 0.5}});
        expect(32, 12, {{"matte_fourth.A", 1}, {"matte_dull.A", 0}});
        expect(2, 2, {{"Z", 1e10}, {"motion.X", 0}});
    }
}

/// As on a GPU, a frame's passes are drawn only after the simulation and the next frame have moved on.
TEST(Passes, AreThoseOfTheirOwnFrameWhenFinishedLate) {
    Scene scene = ortho_scene(
        R"("emitters": [{"name": "puffs", "rate": 300, "size": 6, "velocity": [60, 0, 0], "temperature": 1500, "draw": {"lit": true}}],
        "forces": [{"type": "air", "center": [0, 0, 0], "size": [32, 32, 32], "cell": 4, "volume": {}, "sources": [{"position": [-8, 0, 0], "radius": 6, "fuel": 1, "smoke": 1}]}])");
    scene.output.passes = {Pass::depth, Pass::motion, Pass::emission, Pass::smoke, Pass::heat, Pass::matte};
    const RenderScene seen = to_render_scene(scene);
    Simulation simulation(to_simulation_setup(scene));
    FramePasses passes(seen);
    std::vector<FramePasses::Prepared> prepared;
    std::vector<std::vector<FrameChannel>> expected;
    for (const double time : {0.1, 0.3}) {
        simulation.advance_to(time);
        SplatBuilder beauty(seen);
        beauty.build(simulation, time);
        expected.push_back(FramePasses(seen).draw(simulation, time, 1, beauty, {}));
        prepared.push_back(passes.prepare(simulation, time, 1, beauty.view()));
    }
    simulation.advance_to(0.6);
    for (size_t frame = 0; frame < prepared.size(); ++frame) {
        const std::vector<FrameChannel> channels = passes.finish(std::move(prepared[frame]), {});
        ASSERT_EQ(channels.size(), expected[frame].size());
        for (size_t index = 0; index < channels.size(); ++index) {
            EXPECT_TRUE(channels[index].values == expected[frame][index].values) << channels[index].name;
            EXPECT_FALSE(channels[index].values == expected[1 - frame][index].values) << channels[index].name;
        }
    }
}

}  // namespace
}  // namespace plume
