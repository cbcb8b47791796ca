/// Whole frames: the two back ends against each other, repeatability, and reference images.

#include "core/simd/instruction_set.h"
#include "media/image/png.h"
#include "media/import/image_loader.h"
#include "render/render_helpers.h"

namespace plume {
namespace {

TEST(Rasterizers, AgreeWithinTwoLevels) {
    Scene scene = all_features_scene();
    std::get<Sprite>(scene.emitters.back().look.draw).texture = TextureFile{quadrant_image(), 2, 1};
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 15), render(scene, RasterizerKind::gl, 15)), 2);
    scene.world = {};
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 15), render(scene, RasterizerKind::gl, 15)), 2);
}

TEST(Frames, AreTheSameAloneAsInTheirRunAndOnEveryInstructionSet) {
    Scene scene = all_features_scene();
    const Image in_run = render(scene, RasterizerKind::cpu, 12, 4);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_TRUE(render(scene, RasterizerKind::cpu, 15).rgba == in_run.rgba) << name;
    }
    cap_instruction_set("");

    scene.camera =
        parse_scene(R"({"camera": {"position": {"over": "time", "keys": [[0, [1, 2, 6]], [1, [6, 1, 2]]]}}})").camera;
    for (const RasterizerKind rasterizer : rasterizers) {
        EXPECT_TRUE(render(scene, rasterizer, 15).rgba == render(scene, rasterizer, 13, 3).rgba);
    }
}

TEST(Frames, DependOnTheViewAndNotOnHowFarTheTargetIsOrWhereThingsCameFrom) {
    const Scene still = all_features_scene();
    const Image expected = render(still, RasterizerKind::cpu, 15);
    for (const double distance : {0.02, 2000.0}) {
        Scene scene = still;
        scene.camera.target = glm::mix(still.camera.position.min, still.camera.target.min, distance);
        EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 15), expected), 1) << distance;
    }
    Scene scene = still;
    const auto animate_arrival = [](Value& position) {
        position.curve = {CurveInput::time, {{0, position.min + Vec3(60, 0, 0)}, {0.05, position.min}}};
        position.min = position.max = Vec3(1.0);
    };
    animate_arrival(scene.emitters.at(2).emitter.position);
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu, 15), expected), 1);
}

/// scripts/renew-references redraws the files.
void expect_matches_reference(const std::string& name, const Image& image) {
    const std::filesystem::path path = render_test_dir / "references" / (name + ".png");
    if (std::getenv("PLUME_RENEW_REFERENCES") != nullptr) {
        AtomicFile file(path);
        write_png(image, file);
        file.commit();
    }
    Image reference{image.size};
    for (const glm::vec4& pixel : load_image(path).pixels) {
        for (int channel = 0; channel < 4; ++channel)
            reference.rgba.push_back(std::lround(255 * linear_to_srgb(pixel[channel])));
    }
    // Drivers differ a little in their filtering and their arithmetic.
    EXPECT_LT(rms_difference(image, reference), 2) << name;
}

TEST(Reference, Everything) {
    expect_matches_reference("everything", render(all_features_scene(), RasterizerKind::cpu, 15));
}

TEST(Reference, DraftsOfTheBundledScenes) {
    for (const char* name : {"campfire", "smoke-tube-classic", "explosion"}) {
        Scene scene = load_scene(bundled_scene(name)).scene;
        scene.output.size = {256, 144};
        scene.output.detail = 0.05;
        expect_matches_reference(name, render(scene, RasterizerKind::cpu, 30));
    }
}

}  // namespace
}  // namespace plume
