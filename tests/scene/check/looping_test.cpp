#include "support/scenes.h"

namespace plume {
namespace {

const Lines two_seconds_looped{"output.loop=true", "duration=2"};

TEST(Looping, NamesWhatCannotLoop) {
    const auto error_for = [](const std::string& members) {
        return only_error_in("{" + members + "}", two_seconds_looped);
    };
    EXPECT_THAT(error_for(R"("camera": {"fov": {"over": "time", "keys": [[0, 30], [3, 60]]}})"),
                HasSubstr("camera.fov: cannot loop, since its ends differ"));
    EXPECT_THAT(error_for(R"("camera": {"orbit": {"period": 3}})"), HasSubstr("camera.orbit.period: cannot loop"));
    EXPECT_THAT(error_for(R"("snow": {}, "colliders": [{"type": "plane"}])"), HasSubstr("snow: cannot loop"));
    EXPECT_THAT(error_for(R"("emitters": [{"rate": 1, "life": 1e5}])"), HasSubstr("emitters[0].life: cannot loop"));
    EXPECT_THAT(error_for(R"("warmup": 2, "emitters": [{"bursts": [{"time": -2, "count": 1}], "life": 1e6, "travel": 1,
                           "draw": {"spin": 5}}])"),
                HasSubstr("emitters[0].draw.spin: cannot loop"));
}

/// Plants that are born at -3 s and stop growing at -2 s.
std::string plants_with(const std::string& members, const std::string& forces = "") {
    return R"({"warmup": 3, "forces": [)" + forces +
           R"(], "emitters": [{"bursts": [{"time": -3, "count": 1}], "life": 1e6, "travel": 1, )" + members + "}]}";
}

TEST(Looping, RefusesATrailThatIsStillShrinking) {
    EXPECT_THAT(only_error_in(plants_with(R"("draw": {"type": "trail", "length": 4})"), two_seconds_looped),
                AllOf(HasSubstr("emitters[0].draw.length: cannot loop"), HasSubstr("until 2.5 s")));
    EXPECT_THAT(errors_in(plants_with(R"("draw": {"type": "trail", "length": 1})"), two_seconds_looped), IsEmpty());
    EXPECT_THAT(errors_in(plants_with(R"("draw": {"type": "trail"})"), two_seconds_looped), IsEmpty());
}

TEST(Looping, RefusesAWindThatJumpsOnlyWhereSwayDrawsIt) {
    const std::string wind =
        R"({"type": "wind", "velocity": [1, 0, 0], "strength": {"over": "time", "keys": [[0, 0], [2, 1]]}})";
    EXPECT_THAT(only_error_in(plants_with(R"("sway": {})", wind), two_seconds_looped),
                HasSubstr("forces[0].strength: cannot loop"));
    EXPECT_THAT(errors_in(plants_with(R"("size": 1)", wind), two_seconds_looped), IsEmpty());
}

TEST(Looping, RefusesAWindThatSwaysPlantsByTheirAge) {
    const std::string scene =
        plants_with(R"("sway": {})", R"({"type": "wind", "strength": {"keys": [[0, 0], [1, 1]]}})");
    EXPECT_THAT(errors_in(scene, two_seconds_looped), IsEmpty());
    EXPECT_THAT(only_error_in(scene, {"output.loop=true", "duration=2", "emitters.0.life=10"}),
                HasSubstr("forces[0].strength: cannot loop"));
}

TEST(Looping, SeesAJumpAtEitherEndOfARandomScale) {
    EXPECT_THAT(
        only_error_in(
            with_emitter(
                R"("rate": 1, "draw": {"angle": {"over": "time", "keys": [[0, 0], [2, 360]], "scale": {"min": 0.5, "max": 1}}})"),
            two_seconds_looped),
        HasSubstr("emitters[0].draw.angle: cannot loop"));
}

TEST(Looping, AcceptsWholeTurnsAndReportsWhatItRounds) {
    const LoadedScene loaded = load_text(R"({"camera": {"orbit": {"period": -1}},
        "forces": [{"type": "wind", "gust": {"velocity": [1, 0, 0], "period": 0.9}}],
        "colliders": [{"type": "box", "size": [1, 1, 1],
                       "motion": {"rotation": {"over": "time", "keys": [[0, [0, 0, 0]], [2, [0, 360, 0]]]}}}],
        "emitters": [{"rate": 10.2, "life": 3, "drag": 1}]})",
                                         two_seconds_looped);
    EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("a period of 2 s changes seconds of warm-up from 0 to 4; "
                                                       "forces[0].gust.period from 0.9 to 1; "
                                                       "the births of \"emitter1\" from 20.4 to 20")));
}

TEST(Looping, WorksForThePlantsAndTheWeather) {
    for (const char* name : {"grass", "trees", "rain", "fountain-wind", "campfire", "fireworks"}) {
        LoadOptions options;
        options.overrides.push_back({"--loop", "output.loop", "true"});
        EXPECT_TRUE(load_scene(bundled_scene(name), options).scene.loop) << name;
    }
}

}  // namespace
}  // namespace plume
