#include "preview/player/renderer_cache.h"

#include "gl/context.h"
#include "preview/test_scenes.h"

namespace plume::preview {
namespace {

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
        DisplayFrame shown;
        const RendererCache::DrawStats draft =
            renderers.draw_draft(prepared, seekable.simulation(), frame_request, {0.5, 4}, false, shown);
        EXPECT_EQ(draft.decimation, 4U);
        EXPECT_EQ(shown.image.size, (Size{80, 45}));

        if (renderers.is_ready_for_clean(prepared, frame_request))
            renderers.draw_clean(prepared, seekable.simulation(), frame_request, shown);
        renderers.draw_exact(prepared, seekable.simulation(), frame_request, shown);

        Simulation simulation(to_simulation_setup(scene));
        simulation.advance_to(0.1);
        Renderer renderer(to_render_scene(scene), RasterizerKind::automatic);
        renderer.capture(simulation, 3);
        renderer.draw();
        Image rendered;
        renderer.read(rendered);
        EXPECT_TRUE(shown.image.rgba == rendered.rgba) << edit;
    }
}

TEST(PreparedScene, ItsKeysCoverTheBoxOfAVolume) {
    const std::string text = R"({"forces": [{"type": "air", "center": [0, 2, 0], "size": [3, 3, 3], "cell": 0.2,
      "volume": {}, "sources": [{"position": [0, 2, 0], "radius": 0.5, "smoke": 20}]}]})";
    const PreparedScene prepared(parse_test_scene(text), 0);
    const PreparedScene moved(parse_test_scene(text, {"forces[0].center=[0.5, 2, 0]"}), 0);
    EXPECT_NE(prepared.positions_key, moved.positions_key);
    EXPECT_NE(prepared.looks_key, PreparedScene(parse_test_scene("{}"), 0).looks_key);
}

}  // namespace
}  // namespace plume::preview
