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
