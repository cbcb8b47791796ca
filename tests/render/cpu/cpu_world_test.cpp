/// The world as the CPU back end draws it, against closed forms and against GL's supersampling.

#include "core/parallel.h"
#include "render/render_helpers.h"

namespace plume {
namespace {

/// Wide and tall enough for several blocks of the visibility buffer, and no multiple of a tile.
TEST(CpuWorld, CoversEachPixelOfASlantedEdgeByItsArea) {
    Scene scene = ortho_scene(R"("world": {"background": [1, 1, 1], "props": [{"type": "polygon",
        "points": [[-1000, -25, 0], [1000, -900, 0], [1000, 25, 0]], "material": {"color": [0, 0, 0]}}]})");
    scene.output.size = {1601, 131};
    const Image image = render(scene);
    for (int x = 0; x < image.size.width; ++x) {
        double open = 0;
        for (int y = 0; y < image.size.height; ++y) open += red_at(image, x, y);
        ASSERT_NEAR(open, 65.5 - (x + 0.5 - 800.5) / 40, 0.1) << x;
    }
}

/// Its walls pass behind the eye and far beyond the guard band.
TEST(CpuWorld, LeavesNoCrackInARoomRoundTheCamera) {
    for (const char* position : {"[0, 0, 3]", "[49.9, -49.99, 20]", "[-7, 49.5, -49]"}) {
        const Image image = render(parse_scene(fmt::format(
            R"({{"output": {{"size": [300, 200]}}, "camera": {{"position": {}, "target": [1, 2, -30], "fov": 110}},
            "world": {{"background": [1, 1, 1], "props": [{{"type": "box", "center": [0, 0, 0], "size": [100, 100, 100],
                "material": {{"color": [0, 0, 0]}}}}]}}}})",
            position)));
        for (int y = 0; y < 200; ++y) {
            for (int x = 0; x < 300; ++x) ASSERT_EQ(red_at(image, x, y), 0) << position;
        }
    }
}

TEST(CpuWorld, SeesThroughEachOfManyPanes) {
    for (const int panes : {1, 2, 7}) {
        Scene scene =
            ortho_scene(R"("world": {"background": [1, 1, 1], "lights": {"sun": {"intensity": 0}, "sky": [0, 0, 0]}})");
        for (int pane = 0; pane < panes; ++pane)
            scene.world.props.push_back({Plane{.center = {0, 0, pane}, .normal = {0, 0, 1}, .size = Vec2(20)},
                                         GlassMaterial{.color = {Vec3(0.0)}, .opacity = 0.1}});
        // Two faces of 4% each, with the light that bounces between them.
        const double through_one = 0.9 * (1 - 0.08 / 1.04);
        EXPECT_NEAR(red_at(render(scene), 32, 32), std::pow(through_one, panes), 0.005) << panes;
        EXPECT_EQ(red_at(render(scene), 5, 32), 1);
    }
}

TEST(CpuWorld, HidesWhatIsBuriedAndShowsWhatLiesOnTheGround) {
    const Scene scene =
        parse_scene(R"({"output": {"size": [64, 64]}, "camera": {"position": [0, 3, 3], "target": [0, 0, 0]},
        "world": {"ground": {"color": [0, 0, 0], "mottle": 0}, "lights": {"sun": {"intensity": 0}, "sky": [1, 1, 1]}, "props": [
            {"type": "plane", "center": [-0.7, 0, 0], "size": [1, 1], "material": {"color": [1, 1, 1]}},
            {"type": "plane", "center": [0.7, -0.001, 0], "size": [1, 1], "material": {"color": [1, 1, 1]}}]}})");
    const Image image = render(scene);
    EXPECT_GT(red_at(image, 20, 32), 0.9);
    EXPECT_EQ(red_at(image, 44, 32), 0);
}

TEST(CpuWorld, AgreesWithGlOnMovingShadowsAndBlurs) {
    for (const char* camera : {R"("shutter": 0)", R"("shutter": 360)", R"("aperture": 0.3, "focus": 3)",
                               R"("shutter": 180, "aperture": 0.1, "orbit": {"period": 4})"}) {
        const Scene scene = parse_scene(fmt::format(
            R"({{"output": {{"size": [200, 120]}}, "camera": {{"position": [0, 2, 5], "target": [0, 0.5, 0], {}}},
            "world": {{"sky": {{"clouds": 0.5, "hills": {{}}}}, "ground": {{"mottle": 0.3}}, "props": [
                {{"type": "box", "center": [-1, 0.5, -1], "size": [1, 1, 1]}},
                {{"type": "sphere", "center": [0, 0.7, 1], "radius": 0.5, "material": {{"color": "#c03020", "gloss": 0.5}},
                 "motion": {{"offset": {{"over": "time", "keys": [[0, [-1, 0, 0]], [0.3, [1, 0, 0]]]}}}}}}]}}}})",
            camera));
        EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 3, 3), render(scene, RasterizerKind::gl, 5)), 1.5)
            << camera;
    }
}

TEST(CaptureAhead, GivesTheSameFramesWhileTheLastIsDrawn) {
    const Scene scene = all_features_scene();
    for (const RasterizerKind rasterizer : rasterizers) {
        const Image expected = render(scene, rasterizer, 15);
        const gl::Context context;
        Renderer renderer(to_render_scene(scene), rasterizer);
        Simulation simulation(to_simulation_setup(scene));
        simulation.advance_to(scene.output.fps.time_of(12));
        Image image;
        for (int64_t frame = 12; frame <= 15; ++frame) {
            renderer.capture(simulation, frame);
            const auto draw = [&] {
                renderer.draw();
                renderer.read(image);
            };
            run_concurrently(draw, [&] {
                simulation.advance_to(scene.output.fps.time_of(frame + 1));
                renderer.capture_ahead(simulation, scene.output.fps.time_of(frame + 1), 1);
            });
        }
        EXPECT_TRUE(image.rgba == expected.rgba);
    }
}

}  // namespace
}  // namespace plume
