/// What must hold for every bundled scene.

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "geometry/volume/volume.h"
#include "render/render_helpers.h"

namespace plume {
namespace {

class Bundled : public testing::TestWithParam<std::string> {};

TEST_P(Bundled, IsTheSameOnAnyMachineAndInBothRasterizers) {
    LoadedScene loaded = load_scene(bundled_scene(GetParam()));
    EXPECT_THAT(loaded.warnings, testing::IsEmpty());
    Scene& scene = loaded.scene;
    scene.output.size = {192, 108};
    scene.output.detail = 0.05;
    // Simulated air is slow at any detail, so its scenes start late.
    if (std::ranges::any_of(scene.forces, [](const Force& force) { return std::holds_alternative<Air>(force.kind); })) {
        scene.warmup = std::min(scene.warmup, 0.5);
    }
    constexpr int64_t last_frame = 40;

    const gl::Context context;
    Simulation seeking(to_simulation_setup(scene));
    seeking.advance_to(scene.output.fps.time_of(last_frame));
    Simulation playing(to_simulation_setup(scene));
    {
        const ThreadLimit limit(1);
        cap_instruction_set("sse4");
        for (int64_t frame = 0; frame <= last_frame; ++frame) playing.advance_to(scene.output.fps.time_of(frame));
        EXPECT_EQ(playing.summary().state_hash, seeking.summary().state_hash);
        cap_instruction_set("");
    }
    size_t bricks = 0;
    for (const Volume& volume : seeking.volumes()) bricks += volume.voxels->brick_count();
    EXPECT_GT(seeking.summary().particles + 20 * bricks, 100U) << "there is nothing to draw";

    const auto draw = [](Renderer& renderer, const Simulation& simulation) {
        Image image;
        renderer.capture(simulation, last_frame);
        renderer.draw();
        renderer.read(image);
        return image;
    };
    Renderer cpu_renderer(to_render_scene(scene), RasterizerKind::cpu);
    Renderer gl_renderer(to_render_scene(scene), RasterizerKind::gl);
    const Image image = draw(cpu_renderer, seeking);
    EXPECT_TRUE(draw(cpu_renderer, playing).rgba == image.rgba);
    // GL shades every sample of the world, which shows at so small a size.
    EXPECT_LT(rms_difference(draw(gl_renderer, seeking), image), 3);
}

std::vector<std::string> bundled_names() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(PLUME_SOURCE_DIR "/scenes")) {
        if (entry.is_regular_file()) names.push_back(entry.path().stem());
    }
    std::ranges::sort(names);
    return names;
}

INSTANTIATE_TEST_SUITE_P(Scenes, Bundled, testing::ValuesIn(bundled_names()), [](const auto& each) {
    std::string name = each.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

}  // namespace
}  // namespace plume
