#include <gtest/gtest.h>

#include "gl/context.h"
#include "preview/outlines.h"
#include "preview/playback.h"
#include "preview/projector.h"
#include "preview/tweaks.h"
#include "preview/viewpoint.h"
#include "scene/load.h"
#include "splat/view.h"

namespace plume::preview {
namespace {

Scene scene_from(const SceneSource& source, const std::vector<std::string>& assignments = {}) {
    LoadOptions options;
    for (const std::string& assignment : assignments)
        options.overrides.push_back(Override::from_assignment(assignment));
    return load_scene(source, options).scene;
}

Scene scene_saying(const std::string& text, const std::vector<std::string>& assignments = {}) {
    return scene_from({"s.json", text, {}}, assignments);
}

uint64_t straight_hash(const Setup& setup, double time) {
    Simulation simulation(setup);
    simulation.advance_to(time);
    return simulation.census().state_hash;
}

uint64_t scrubbed_hash(Playback& playback, double time) {
    playback.rewind(time);
    EXPECT_TRUE(playback.advance_to(time, infinity));
    return playback.simulation().census().state_hash;
}

TEST(Scrubbing, MatchesAnUninterruptedRun) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> scenes{
        {"campfire", {"output.loop=true", "duration=2"}},
        {"snowstorm", {"snow.cells=64"}},
        {"smoke-tube", {"warmup=0.5", "forces.air.cell=0.2"}},
        {"genesis", {}}};
    for (auto [name, assignments] : scenes) {
        assignments.emplace_back("output.detail=0.01");
        const Take take(scene_from(bundled_scene(name), assignments), 0);
        Playback playback(size_t{1} << 30U);
        playback.set_up(take.setup, take.setup_key);
        for (const double time : {3.0, 1.71, 2.5, 0.0}) {
            EXPECT_EQ(scrubbed_hash(playback, time), straight_hash(take.setup, time)) << name << " at " << time;
        }
    }
}

TEST(Scrubbing, CheckpointsThinOutToStayWithinTheirBudget) {
    constexpr size_t budget = 4 << 20;
    const Take take(scene_saying(R"({"duration": 60, "emitters": [{"rate": 5000, "life": 1}]})"), 0);
    Playback playback(budget);
    playback.set_up(take.setup, take.setup_key);
    for (int second = 1; second <= 60; ++second) {
        playback.advance_to(second, infinity);
        ASSERT_LE(playback.checkpoint_bytes(), budget);
    }
    ASSERT_GE(playback.checkpoint_times().size(), 4U);
    EXPECT_GT(playback.checkpoint_times().back(), 45);
    playback.rewind(44);
    EXPECT_GT(playback.time(), 29);
    EXPECT_EQ(scrubbed_hash(playback, 44), straight_hash(take.setup, 44));
}

TEST(Scrubbing, EndsALiveChange) {
    const Scene scene = scene_saying(R"({"emitters": [{"rate": 100}]})");
    const Take plain(scene, 0);
    const Take heavy(tweaked(scene, {.fall = 1}, {}), 0);
    Playback playback(1 << 24);
    playback.set_up(plain.setup, plain.setup_key);
    playback.advance_to(1, infinity);
    playback.set_up(heavy.setup, heavy.setup_key);
    playback.advance_to(2, infinity);
    EXPECT_TRUE(playback.is_live());
    EXPECT_NE(playback.simulation().census().state_hash, straight_hash(heavy.setup, 2));
    EXPECT_EQ(scrubbed_hash(playback, 2), straight_hash(heavy.setup, 2));
    EXPECT_FALSE(playback.is_live());
}

TEST(RendererCache, AnExactFrameIsIndependentOfEarlierFrames) {
    const gl::Context context;
    const std::string text = R"({
      "output": { "size": [160, 90] }, "warmup": 1, "forces": [{ "type": "turbulence" }],
      "world": { "ground": {}, "props": [{ "type": "box", "center": [1, 0.5, 0], "size": [1, 1, 1] }] },
      "emitters": [{ "rate": 50000, "drag": 2, "velocity": [0, 4, 0], "alpha": 0.1, "draw": { "lit": true } }]
    })";
    Projector projector;
    Playback playback(1 << 24);
    std::vector<std::string> edits;
    for (const char* edit : {"seed=1", "emitters[0].color=#ff8000", "post.bloom=0.2", "post.exposure=1",
                             "emitters[0].position=[-1, 0, 1]", "camera.fov=25", "world.ground.color=#204080"}) {
        edits.emplace_back(edit);
        const Scene scene = scene_saying(text, edits);
        const Take take(scene, 0);
        const Sight sight{3, 0.1, scene.camera, scene.output.size, true};
        playback.set_up(take.setup, take.setup_key);
        scrubbed_hash(playback, 0.1);
        Image shown;
        const Projector::Figures draft =
            projector.draw_quick(take, playback.simulation(), sight, {0.5, 4}, Projector::Outlook::unsure, shown);
        EXPECT_EQ(draft.one_in, 4U);
        EXPECT_EQ(shown.size, (Size{80, 45}));
        if (projector.lacks_fine_world(take, sight)) projector.draw_sharp(take, playback.simulation(), sight, shown);
        projector.draw_exact(take, playback.simulation(), sight, shown);

        Simulation simulation(setup_of(scene));
        simulation.advance_to(0.1);
        Renderer renderer(staging_of(scene), Splatter::automatic);
        renderer.capture(simulation, 3);
        renderer.draw();
        Image rendered;
        renderer.read(rendered);
        EXPECT_TRUE(shown.rgba == rendered.rgba) << edit;
    }
}

TEST(DynamicQuality, ReducesWhatIsSlowAndRecoversWhenItIsFast) {
    Governor governor(false);
    const auto play = [&](double pixel_seconds, double particle_seconds) {
        for (int frame = 0; frame < 400; ++frame) {
            const auto [scale, one_in] = governor.coarseness();
            governor.note(pixel_seconds * scale * scale, particle_seconds / one_in, 1080);
        }
        return governor.coarseness();
    };
    EXPECT_EQ(play(0.1, 0.001), (Coarseness{0.5, 1}));
    EXPECT_EQ(play(0.001, 0.15), (Coarseness{1, 8}));
    EXPECT_EQ(play(0.001, 0.001), Coarseness{});
}

TEST(OrbitCamera, StartsWhereAMovingCameraIs) {
    const Camera orbiting{.position = Vec3(0, 3, 4), .target = Vec3(0, 0, 0), .orbit = Orbit{8}};
    const Camera still = Viewpoint(orbiting, 2).camera(orbiting);
    EXPECT_TRUE(still.is_still());
    EXPECT_EQ(still.position.min, Vec3(4, 3, 0));
}

TEST(Muting, LeavesOutAForceAColliderOrALook) {
    const Scene scene = scene_saying(R"({
      "forces": [{ "type": "gravity" }], "colliders": [{ "type": "plane", "center": [0, 0.5, 0] }],
      "emitters": [{ "bursts": [{ "count": 1 }], "velocity": [0, 5, 0] }]
    })");
    const Scene free = scene_saying(R"({"emitters": [{ "bursts": [{ "count": 1 }], "velocity": [0, 5, 0] }]})");
    const Scene muted = tweaked(scene, {}, {{{"emitters", {true}}, {"forces", {true}}, {"colliders", {true}}}});
    EXPECT_EQ(straight_hash(setup_of(muted), 1), straight_hash(setup_of(free), 1));
    EXPECT_TRUE(std::holds_alternative<Unseen>(muted.emitters[0].look.draw));
}

TEST(Wireframe, FollowsShapesAsTheyMove) {
    const Scene scene = scene_saying(R"({
      "colliders": [{ "type": "sphere", "radius": 2, "center": [0, 1, 0], "motion": { "offset": [3, 0, 0] } }],
      "emitters": [{ "position": { "keys": [[0, [0, 0, 0]], [2, [6, 2, 0]]] }, "shape": { "type": "disc", "radius": 2 } }]
    })");
    for (const Outline& outline : {emitter_outlines(scene)[0], collider_outlines(scene)[0]}) {
        ASSERT_GT(outline.lines.size(), 10U);
        for (const auto& [from, to] : outline.lines) {
            EXPECT_NEAR(glm::distance(outline.pose_at(1).to_world(from), Vec3(3, 1, 0)), 2, 1e-9);
        }
    }
}

}  // namespace
}  // namespace plume::preview
