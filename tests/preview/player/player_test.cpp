#include <gtest/gtest.h>

#include "gl/context.h"
#include "preview/editor/weather_tweaks.h"
#include "preview/editor/wireframe.h"
#include "preview/player/orbit_camera.h"
#include "preview/player/renderer_cache.h"
#include "preview/player/seekable_simulation.h"
#include "scene/load.h"
#include "stage/view.h"

namespace plume::preview {
namespace {

Scene scene_from(const SceneSource& source, const std::vector<std::string>& assignments = {}) {
    LoadOptions options;
    for (const std::string& assignment : assignments)
        options.overrides.push_back(Override::from_assignment(assignment));
    return load_scene(source, options).scene;
}

Scene parse_test_scene(const std::string& text, const std::vector<std::string>& assignments = {}) {
    return scene_from({"s.json", text, {}}, assignments);
}

uint64_t uninterrupted_hash(const SimulationSetup& setup, double time) {
    Simulation simulation(setup);
    simulation.advance_to(time);
    return simulation.summary().state_hash;
}

uint64_t scrubbed_hash(SeekableSimulation& seekable, double time) {
    seekable.rewind(time);
    EXPECT_TRUE(seekable.advance_to(time, infinity));
    return seekable.simulation().summary().state_hash;
}

TEST(Scrubbing, MatchesAnUninterruptedRun) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> scenes{
        {"campfire", {"output.loop=true", "duration=2"}},
        {"snowstorm", {"snow.cells=64"}},
        {"smoke-tube", {"warmup=0.5", "forces.air.cell=0.2"}},
        {"genesis", {}}};
    for (auto [name, assignments] : scenes) {
        assignments.emplace_back("output.detail=0.01");
        const PreparedScene prepared(scene_from(bundled_scene(name), assignments), 0);
        SeekableSimulation seekable(size_t{1} << 30U);
        seekable.configure(prepared.setup, prepared.simulation_key);
        for (const double time : {3.0, 1.71, 2.5, 0.0}) {
            EXPECT_EQ(scrubbed_hash(seekable, time), uninterrupted_hash(prepared.setup, time))
                << name << " at " << time;
        }
    }
}

TEST(Scrubbing, CheckpointsThinOutToStayWithinTheirBudget) {
    constexpr size_t budget = 4 << 20;
    const PreparedScene prepared(parse_test_scene(R"({"duration": 60, "emitters": [{"rate": 5000, "life": 1}]})"), 0);
    SeekableSimulation seekable(budget);
    seekable.configure(prepared.setup, prepared.simulation_key);
    for (int second = 1; second <= 60; ++second) {
        seekable.advance_to(second, infinity);
        ASSERT_LE(seekable.checkpoint_bytes(), budget);
    }
    ASSERT_GE(seekable.checkpoint_times().size(), 4U);
    EXPECT_GT(seekable.checkpoint_times().back(), 45);
    seekable.rewind(44);
    EXPECT_GT(seekable.time(), 29);
    EXPECT_EQ(scrubbed_hash(seekable, 44), uninterrupted_hash(prepared.setup, 44));
}

TEST(Scrubbing, EndsALiveChange) {
    const Scene scene = parse_test_scene(R"({"emitters": [{"rate": 100}]})");
    const PreparedScene plain(scene, 0);
    const PreparedScene heavy(with_tweaks(scene, {.extra_gravity = 1}, {}), 0);
    SeekableSimulation seekable(1 << 24);
    seekable.configure(plain.setup, plain.simulation_key);
    seekable.advance_to(1, infinity);
    seekable.configure(heavy.setup, heavy.simulation_key);
    seekable.advance_to(2, infinity);
    EXPECT_TRUE(seekable.is_live());
    EXPECT_NE(seekable.simulation().summary().state_hash, uninterrupted_hash(heavy.setup, 2));
    EXPECT_EQ(scrubbed_hash(seekable, 2), uninterrupted_hash(heavy.setup, 2));
    EXPECT_FALSE(seekable.is_live());
}

TEST(RendererCache, AnExactFrameIsIndependentOfEarlierFrames) {
    const gl::Context context;
    const std::string text = R"({
      "output": { "size": [160, 90] }, "warmup": 1, "forces": [{ "type": "turbulence" }],
      "world": { "ground": {}, "props": [{ "type": "box", "center": [1, 0.5, 0], "size": [1, 1, 1] }] },
      "emitters": [{ "rate": 50000, "drag": 2, "velocity": [0, 4, 0], "alpha": 0.1, "draw": { "lit": true } }]
    })";
    RendererCache renderers;
    SeekableSimulation seekable(1 << 24);
    std::vector<std::string> edits;
    for (const char* edit : {"seed=1", "emitters[0].color=#ff8000", "post.bloom=0.2", "post.exposure=1",
                             "emitters[0].position=[-1, 0, 1]", "camera.fov=25", "world.ground.color=#204080"}) {
        edits.emplace_back(edit);
        const Scene scene = parse_test_scene(text, edits);
        const PreparedScene prepared(scene, 0);
        const FrameRequest frame_request{3, 0.1, scene.camera, scene.output.size, true};
        seekable.configure(prepared.setup, prepared.simulation_key);
        scrubbed_hash(seekable, 0.1);
        Image shown;
        const RendererCache::DrawStats draft = renderers.draw_draft(
            prepared, seekable.simulation(), frame_request, {0.5, 4}, RendererCache::NextFrameHint::unknown, shown);
        EXPECT_EQ(draft.decimation, 4U);
        EXPECT_EQ(shown.size, (Size{80, 45}));
        if (renderers.needs_supersampled_world(prepared, frame_request))
            renderers.draw_aliased(prepared, seekable.simulation(), frame_request, shown);
        renderers.draw_exact(prepared, seekable.simulation(), frame_request, shown);

        Simulation simulation(to_simulation_settings(scene));
        simulation.advance_to(0.1);
        Renderer renderer(to_render_scene(scene), RasterizerKind::automatic);
        renderer.capture(simulation, 3);
        renderer.draw();
        Image rendered;
        renderer.read(rendered);
        EXPECT_TRUE(shown.rgba == rendered.rgba) << edit;
    }
}

TEST(DynamicQuality, ReducesWhatIsSlowAndRecoversWhenItIsFast) {
    DynamicQuality dynamic_quality(false);
    const auto play = [&](double pixel_seconds, double particle_seconds) {
        for (int frame = 0; frame < 400; ++frame) {
            const auto [scale, decimation] = dynamic_quality.quality();
            dynamic_quality.record_frame(pixel_seconds * scale * scale, particle_seconds / decimation, 1080);
        }
        return dynamic_quality.quality();
    };
    EXPECT_EQ(play(0.1, 0.001), (DraftQuality{0.5, 1}));
    EXPECT_EQ(play(0.001, 0.15), (DraftQuality{1, 8}));
    EXPECT_EQ(play(0.001, 0.001), DraftQuality{});
}

TEST(OrbitCamera, StartsWhereAMovingCameraIs) {
    const Camera orbiting{.position = Vec3(0, 3, 4), .target = Vec3(0, 0, 0), .orbit = Orbit{8}};
    const Camera still = OrbitCamera(orbiting, 2).camera(orbiting);
    EXPECT_TRUE(still.is_static());
    EXPECT_EQ(still.position.min, Vec3(4, 3, 0));
}

TEST(Muting, LeavesOutAForceAColliderOrALook) {
    const Scene scene = parse_test_scene(R"({
      "forces": [{ "type": "gravity" }], "colliders": [{ "type": "plane", "center": [0, 0.5, 0] }],
      "emitters": [{ "bursts": [{ "count": 1 }], "velocity": [0, 5, 0] }]
    })");
    const Scene free = parse_test_scene(R"({"emitters": [{ "bursts": [{ "count": 1 }], "velocity": [0, 5, 0] }]})");
    const Scene muted = with_tweaks(scene, {}, {{{"emitters", {true}}, {"forces", {true}}, {"colliders", {true}}}});
    EXPECT_EQ(uninterrupted_hash(to_simulation_settings(muted), 1),
              uninterrupted_hash(to_simulation_settings(free), 1));
    EXPECT_TRUE(std::holds_alternative<Invisible>(muted.emitters[0].look.draw));
}

TEST(Wireframe, FollowsShapesAsTheyMove) {
    const Scene scene = parse_test_scene(R"({
      "colliders": [{ "type": "sphere", "radius": 2, "center": [0, 1, 0], "motion": { "offset": [3, 0, 0] } }],
      "emitters": [{ "position": { "keys": [[0, [0, 0, 0]], [2, [6, 2, 0]]] }, "shape": { "type": "disc", "radius": 2 } }]
    })");
    for (const Wireframe& wireframe : {emitter_wireframes(scene)[0], collider_wireframes(scene)[0]}) {
        ASSERT_GT(wireframe.lines.size(), 10U);
        for (const auto& [from, to] : wireframe.lines) {
            EXPECT_NEAR(glm::distance(wireframe.transform_at(1).to_world(from), Vec3(3, 1, 0)), 2, 1e-9);
        }
    }
}

}  // namespace
}  // namespace plume::preview
