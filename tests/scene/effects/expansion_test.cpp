#include <fmt/core.h>
#include "../../sim/support.h"
#include "scene/rewrite.h"
#include "support/files.h"
#include "support/scenes.h"

namespace plume {
namespace {

class Effects : public InEmptyFolder {
protected:
    static std::vector<Particle> particles_in(const std::string& text, double time) {
        return particles_at(to_simulation_setup(load_text(text).scene), time);
    }
    static std::string using_part(const std::string& members) {
        return R"({"effects": [{"name": "a", "use": "part.json")" + members + "}]}";
    }
};

TEST_F(Effects, AreMovedTurnedScaledAndDelayedAtAnyDepth) {
    save("shell.json", R"({"forces": [{"type": "gravity"}],
        "emitters": [{"bursts": [{"count": 1}], "position": [1, 0, 0], "velocity": [2, 0, 0], "life": 9}]})");
    save("part.json", R"({"effects": [{"use": "shell.json", "position": [1, 0, 0], "scale": 3, "start": 0.5}]})");
    // Tilted so that its X points up, while its gravity still points down.
    const auto rows =
        particles_in(using_part(R"(, "position": [0, 0, 7], "rotation": [0, 0, 90], "scale": 2, "start": 1)"), 2.5);
    ASSERT_EQ(rows.size(), 1);
    EXPECT_TRUE(near(rows[0].position, {0, 2 + 6 * (1 + 2 - 4.905), 7}, 1e-3));
}

TEST_F(Effects, ScaleEveryForceAlike) {
    save("part.json",
         R"({"forces": [{"type": "pull", "center": [1, 0, 0]}, {"type": "vortex", "radius": 0.5, "lift": 1},
        {"type": "attractor", "center": [0, 2, 0]}, {"type": "diffusion"}, {"type": "goal", "shape": {"type": "disc", "radius": 1}, "stiffness": 2},
        {"type": "path", "points": [[0, 0, 0], [0, 9, 3]], "stiffness": 2, "radius": 0.2},
        {"type": "turbulence", "keys": [{"height": 0, "level": 0}, {"height": 2, "level": 0, "wind": [3, 0, 0]}]},
        {"type": "wind", "gust": {"velocity": [0, 0, 4], "period": 2}, "region": {"center": [0, 1, 0], "size": [4, 2, 1], "fade": 1},
         "strength": {"over": "distance", "center": [1, 0, 0], "keys": [[0, 0], [2, 1]]}}],
        "colliders": [{"type": "plane", "center": [0, -0.7, 0]}],
        "emitters": [{"name": "p", "bursts": [{"count": 50}], "shape": {"type": "sphere", "radius": 0.5}, "life": 9, "response": {"type": "bounce"},
                      "drag": {"over": "height", "keys": [[0, 1], [1, 3]]}}]})");
    // Diffusion draws its random numbers along the world's axes and by the step, so it is left out of turns and delays.
    const std::string still = R"(, "set": {"forces.3.coefficient": 0})";
    const auto plain = particles_in(using_part(still), 1);
    const auto placed = particles_in(
        using_part(still + R"(, "position": [5, 6, 7], "rotation": [0, 90, 0], "scale": 4, "start": 0.5)"), 1.5);
    const auto diffused = particles_in(using_part(""), 1);
    const auto scaled = particles_in(using_part(R"(, "scale": 4)"), 1);
    ASSERT_EQ(placed.size(), 50);
    for (size_t row = 0; row < plain.size(); ++row) {
        const Vec3& at = plain[row].position;
        EXPECT_TRUE(near(placed[row].position, Vec3(5, 6, 7) + 4.0 * Vec3(at.z, at.y, -at.x), 2e-3));
        EXPECT_TRUE(near(scaled[row].position, 4.0 * diffused[row].position, 2e-3));
    }
}

TEST_F(Effects, AScaledFireIsTheSameFire) {
    save(
        "part.json",
        R"({"steps_per_second": 30, "forces": [{"type": "air", "center": [0, 0.5, 0], "size": [0.8, 1.2, 0.8], "cell": 0.05,
        "volume": {"wildness": 0}, "sources": [{"radius": 0.12, "position": [0, 0.1, 0], "fuel": 1, "noise": 0}]}],
        "emitters": [{"bursts": [{"count": 1}], "position": [0, 0.15, 0], "drag": 100}]})");
    const double plain = particles_in(using_part(""), 0.4).at(0).position.y;
    EXPECT_GT(plain, 0.3);
    EXPECT_NEAR(particles_in(using_part(R"(, "scale": 8)"), 0.4).at(0).position.y / 8, plain, 0.01);
    EXPECT_NEAR(particles_in(using_part(R"(, "start": 1)"), 1.4).at(0).position.y, plain, 0.03);
}

TEST_F(Effects, KeepTheirForcesAndClocksToThemselves) {
    save("part.json",
         R"({"warmup": 2, "forces": [{"type": "gravity"}], "emitters": [{"name": "p", "rate": 1, "life": 9}]})");
    const auto rows = particles_in(
        R"({"effects": [{"name": "a", "use": "part.json"}], "emitters": [{"name": "own", "rate": 1, "life": 9}],
        "forces": [{"type": "gravity", "acceleration": [2, 0, 0]}, {"type": "gravity", "acceleration": [0, 0, 2], "affects": ["a"]}]})",
        1);
    ASSERT_EQ(rows.size(), 1 + 3);
    EXPECT_TRUE(near(rows[0].position, {0.25, 0, 0}, 1e-4));
    EXPECT_TRUE(near(rows[1].position, 2.5 * 2.5 * Vec3(1, -4.905, 1), 1e-3));
}

TEST_F(Effects, FollowWhatTheyAreAttachedTo) {
    save("part.json", R"({"emitters": [{"bursts": [{"time": 1, "count": 1}], "position": [1, 0, 0], "inherit": 1}]})");
    const auto rows = particles_in(R"({"effects": [{"use": "part.json", "attach": "cart", "position": [0, 2, 0]}],
        "world": {"props": [{"type": "sphere", "radius": 1, "name": "cart", "motion": {"offset": {"keys": [[0, [0, 0, 0]], [9, [0, 0, 27]]]}}}]}})",
                                   2);
    EXPECT_TRUE(near(rows.at(0).position, {1, 2, 6}, 1e-3));
}

TEST_F(Effects, AreCopiedWithAnIndexAndStopped) {
    save(
        "part.json",
        R"({"parameters": {"up": {"default": 0}}, "emitters": [{"name": "p", "rate": 1, "life": 99, "position": [0, "=up", 0]}]})");
    const std::string text = using_part(
        R"(, "count": "=1 + 2", "position": ["=index", 0, 0], "with": {"up": "=10 * index"}, "stop": "=1 + index")");
    const auto rows = particles_in(text, 9);
    ASSERT_EQ(rows.size(), 1 + 2 + 3);
    EXPECT_EQ(rows.back().position, Vec3(2, 20, 0));
    EXPECT_EQ(load_text(text).scene.emitters.at(2).emitter.name, "a3/p");
    EXPECT_THAT(only_error_in(using_part(R"(, "count": 0)")), HasSubstr("count"));
}

TEST_F(Effects, TheSeedGivesAnotherVariation) {
    save("part.json", R"({"emitters": [{"bursts": [{"count": 1}], "shape": {"type": "sphere", "radius": 1}}]})");
    EXPECT_NE(particles_in(using_part(""), 0).at(0).position,
              particles_in(using_part(R"(, "seed": 2)"), 0).at(0).position);
}

TEST_F(Effects, ValuesAndPathsBelongToTheFileThatHasThem) {
    std::filesystem::create_directory("fx");
    for (const char* mesh : {"outer.obj", "fx/inner.obj"})
        std::filesystem::copy_file(PLUME_SOURCE_DIR "/tests/scene/released/roof.obj", mesh);
    save("fx/part.json", R"({"parameters": {"size": {"default": 1}, "form": {"default": null}},
        "emitters": [{"name": "p", "rate": "=size", "shape": "=form"}, {"rate": 1, "shape": {"type": "mesh", "file": "inner.obj"}}]})");
    const LoadedScene loaded =
        load_text(R"({"parameters": {"size": {"default": 10}}, "effects": [{"name": "a", "use": "fx/part.json",
        "with": {"size": "=size + 1", "form": {"type": "mesh", "file": "outer.obj", "scale": "=size"}}, "set": {"emitters.p.drag": "=size"}}]})",
                  {"emitters.a/p.life=7"});
    const Emitter& emitter = loaded.scene.emitters.at(0).emitter;
    EXPECT_EQ(emitter.name, "a/p");
    EXPECT_EQ(Vec3(emitter.rate.min.x, emitter.drag.min.x, emitter.life.min.x), Vec3(11, 10, 7));
    EXPECT_EQ(std::get<MeshShape>(emitter.shape).scale, 10);
    EXPECT_THAT(loaded.files, testing::UnorderedElementsAre("outer.obj", "fx/inner.obj", "fx/part.json"));
    EXPECT_THAT(loaded.asset_sources, testing::Contains(std::vector<std::filesystem::path>{"fx/part.json"}));
    EXPECT_THAT(loaded.authored.emitters, IsEmpty());
}

TEST_F(Effects, MistakesAreFoundWhereTheyAreWithTheChainOfUses) {
    save("part.json", "{\n\"effects\": [{\"name\": \"b\", \"use\": \"bad.json\"}]}");
    const std::string chain = R"((in the effect "b", used at part.json:2:13, in the effect "a", used at s.json:1:14))";
    for (const std::string fault :
         {R"("rate": -1)", R"("parent": {"name": "nobody"})", R"("rate": 1e9)", R"("rate" 1)"}) {
        save("bad.json", "{\n\n\"emitters\": [{" + fault + "}]}");
        EXPECT_THAT(only_error_in(using_part("")), AllOf(StartsWith("bad.json:3:"), HasSubstr(chain))) << fault;
    }
    EXPECT_THAT(only_error_in(R"({"effects": [{"use": "lib/toch"}]})"), HasSubstr(R"(did you mean "lib/torch"?)"));
    EXPECT_THAT(only_error_in(R"({"effects": [{"use": "lib/torch", "with": {"szie": 2}}]})"),
                AllOf(StartsWith("s.json:1:"), HasSubstr(R"(did you mean "size"?)")));
    EXPECT_THAT(only_error_in(R"({"effects": [{"use": "lib/torch", "with": {"size": 99}}]})"),
                HasSubstr("with.size: is 99"));
}

TEST_F(Effects, CirclesAndExplosionsAreRefused) {
    save("part.json", using_part(""));
    EXPECT_THAT(only_error_in(using_part("")), HasSubstr("makes a circle: part.json uses part.json"));
    std::string uses;
    for (int level = 7; level >= 0; --level) {
        save(level > 0 ? fmt::format("{}.json", level) : "part.json", R"({"effects": [)" + uses + "]}");
        uses.clear();
        for (int copy = 0; copy < 10; ++copy) uses += fmt::format(R"({{"use": "{}.json"}},)", level);
    }
    EXPECT_THAT(only_error_in(using_part("")), HasSubstr("at most 1000 effects"));
}

TEST(Library, EveryEffectIsValidAtTheEndsOfItsControls) {
    int count = 0;
    for (const SceneSource& source : bundled_scenes()) {
        if (!source.name.starts_with(library_prefix)) continue;
        ++count;
        for (const Parameter& control : summarize_scene(source).parameters) {
            for (const std::optional<double> end : {control.min, control.max}) {
                if (!end) continue;
                const std::string text =
                    fmt::format(R"({{"duration": 200, "effects": [{{"use": "{}", "with": {{"{}": {}}}}}]}})",
                                source.name, control.name, *end);
                EXPECT_THAT(load_text(text).warnings, IsEmpty()) << text;
            }
        }
    }
    EXPECT_GE(count, 20);
}

}  // namespace
}  // namespace plume
