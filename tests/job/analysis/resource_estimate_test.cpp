#include "job/analysis/resource_estimate.h"

#include "job/analysis/visibility.h"
#include "support/files.h"
#include "support/scenes.h"

namespace plume {
namespace {

double particles_in(const std::string& text) {
    return estimate_resources(load_text(text).scene).particles;
}

Lines view_warnings(const std::string& text) {
    return load_scene({"s.json", text}, {.extra_check = check_visibility}).warnings;
}

TEST(EstimateResources, IsTheRateTimesTheMeanLife) {
    EXPECT_NEAR(particles_in(with_emitter(R"("rate": 1e6, "life": {"min": 1, "max": 3})")), 2e6, 0.02 * 2e6);
}

TEST(EstimateResources, CountsWhatCollidersKillAndSpawn) {
    // A drop falls for a second, and leaves six that live half a second.
    const std::string rain = R"({"colliders": [{"type": "plane", "affects": ["drops"]}], "emitters": [
        {"name": "drops", "position": [0, 2, 0], "velocity": [0, -2, 0], "rate": 1e5, "life": 99, "response": {"type": "kill"}},
        {"parent": {"name": "drops", "on": "collision", "count": 6}, "life": 0.5}]})";
    EXPECT_NEAR(particles_in(rain), 4e5, 0.05 * 4e5);
    EXPECT_THAT(estimate_resources(load_text(rain, {"duration=1000"}).scene).text(),
                HasSubstr("if no collider kills or spawns"));
}

TEST(EstimateResources, DoesWithoutATrialRunIfParticlesAreBornInAFlame) {
    const std::string text = R"({"duration": 2, "camera": {"target": [0, 2, 90]},
        "forces": [{"type": "air", "name": "f", "size": [1, 1, 1], "cell": 0.125, "volume": {},
                    "sources": [{"radius": 0.25, "fuel": 1}]}],
        "emitters": [{"rate": 50, "life": 1, "in_flame": "f", "flicker": {}, "draw": {"lit": true}}]})";
    EXPECT_GE(particles_in(text), 50);
    EXPECT_THAT(view_warnings(text), testing::ElementsAre(HasSubstr("volume: is never in view")));
}

TEST(EstimateResources, GivesUpOnCollisionsThatSpawnWithoutEnd) {
    const std::string bouncing =
        R"("velocity": {"speed": 500, "spread": 180}, "response": {"type": "bounce", "restitution": 1})";
    std::string text =
        R"({"colliders": [{"type": "box", "size": [1, 1, 1]}], "emitters": [{"name": "0", "rate": 100, )" + bouncing +
        "}";
    for (int depth = 1; depth < 8; ++depth) {
        text += R"(, {"name": ")" + std::to_string(depth) + R"(", "parent": {"on": "collision", "name": ")" +
                std::to_string(depth - 1) + "\"}, " + bouncing + "}";
    }
    EXPECT_TRUE(estimate_resources(load_text(text + "]}").scene).ignores_collisions);
}

double bytes_for(const std::string& text, const Lines& assignments, const std::string& output = "a.png") {
    return estimate_resources(load_text(text, assignments).scene, std::array{Destination(output)}).bytes;
}

TEST(EstimateResources, CountsEachSheetOfAFlipbook) {
    const std::string text = R"({"output": {"size": [64, 64], "flipbook": [64, 64], "transparent": true}})";
    constexpr double sheet = 4.0 * 4096 * 4096;
    const double plain = bytes_for(text, {});
    EXPECT_GT(plain - bytes_for(text, {"output.flipbook=[1,1]"}), sheet);
    EXPECT_NEAR(bytes_for(text, {R"(output.passes=["depth", "six-way"])"}) - plain, 3 * sheet, 0.01 * sheet);
    EXPECT_GT(bytes_for(text, {}, "a.exr") - bytes_for(text, {}, "null"), 4 * sheet);
}

TEST(EstimateResources, CountsAnImageOnceHoweverManyEmittersUseIt) {
    Scene scene = load_text(R"({"output": {"size": [8, 8]}, "emitters": [{}, {}]})").scene;
    const double plain = estimate_resources(scene).bytes;
    const auto image = std::make_shared<const LinearImage>(LinearImage{{500, 500}, std::vector<glm::vec4>(250'000)});
    scene.emitters[0].look.draw = Sprite{.texture = TextureFile{{"a.png", image}}};
    const double textured = estimate_resources(scene).bytes;
    EXPECT_GT(textured - plain, 250'000 * sizeof(glm::vec4));
    scene.emitters[1].look.draw = scene.emitters[0].look.draw;
    EXPECT_EQ(estimate_resources(scene).bytes, textured);
}

TEST(EstimateResources, KnowsEveryEncoder) {
    for (const OutputFormat& format : output_formats()) {
        for (const char* setting : {"output.codec=h264", "output.codec=hevc", "output.codec=av1", "output.bits=16"}) {
            EXPECT_GT(bytes_for("{}", {setting}, "a" + std::string(format.extension)), bytes_for("{}", {}, "null"));
        }
    }
}

TEST(EstimateResources, TheLightGridFollowsTheExtentOfTheSmoke) {
    const std::string text = R"({"world": {"lights": {"smoke": {"resolution": 256}}}, "duration": 0.1,
        "emitters": [{"bursts": [{"count": 999}], "shape": {"type": "sphere", "radius": 0.1}, "draw": {"lit": true}}]})";
    EXPECT_GT(bytes_for(text, {"emitters[0].shape.radius=3"}), 2 * bytes_for(text, {}));
}

TEST(EstimateResources, RejectsOnlyWhatIsCertainNotToFit) {
    const auto memory_error = [](const std::string& text, Workload work) {
        return thrown_message<MachineError>([&] { require_enough_memory(load_text(text).scene, 5, work, 1e9); });
    };
    const std::string ten_million = with_emitter(R"("bursts": [{"count": 1e7}])");
    EXPECT_EQ(memory_error(ten_million, Workload::simulate), "nothing was thrown");
    EXPECT_THAT(memory_error(ten_million, Workload::render), HasSubstr("1.0 GB is free; lower --detail or --size"));
    EXPECT_THAT(memory_error(R"({"output": {"size": [16384, 16384]}})", Workload::render), StartsWith("out of memory"));
    EXPECT_EQ(memory_error(R"({"colliders": [{"type": "plane", "response": {"type": "kill"}}],
                          "emitters": [{"rate": 1e7, "life": 5}]})",
                           Workload::render),
              "nothing was thrown");
}

TEST(Warnings, NothingInViewSaysWhereTheParticlesAre) {
    const std::string offscreen = R"("position": [-30, 2, 0], "rate": 1e6, "life": 4)";
    EXPECT_THAT(view_warnings(with_emitter(offscreen)),
                ElementsAre(HasSubstr("camera: has no particle in view; they are around [-30, 2, 0]")));
    EXPECT_THAT(view_warnings(with_emitter(R"("position": [0, 2, 9], "rate": 9)")), ElementsAre(HasSubstr("in view")));
    EXPECT_THAT(view_warnings(with_emitter(R"("rate": 9, "draw": {"type": "none"})")), ElementsAre(HasSubstr("drawn")));

    EXPECT_THAT(view_warnings(with_emitter(offscreen + R"(, "velocity": [10, 0, 0])")), IsEmpty());
    EXPECT_THAT(view_warnings(with_emitter(offscreen + R"(, "size": 70)")), IsEmpty());
    EXPECT_THAT(view_warnings(R"({"emitters": [{)" + offscreen + R"(},
        {"position": [0, 30, 0], "velocity": [0, -20, 0], "bursts": [{"count": 1}]}]})"),
                IsEmpty());
}

}  // namespace
}  // namespace plume
