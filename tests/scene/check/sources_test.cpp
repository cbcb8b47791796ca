#include <fmt/core.h>

#include "support/scenes.h"

namespace plume {
namespace {

std::string scene_with_source(const std::string& source, const std::string& air = R"("volume": {},)",
                              const std::string& emitter = "") {
    return fmt::format(R"({{"forces": [{{"type": "air", "name": "fire", {} "sources": [{{{}}}]}}],
                            "emitters": [{{"name": "debris", "drag": 1, {} "rate": 9}}]}})",
                       air, source, emitter);
}

TEST(Sources, GoodOnesPassInSilence) {
    for (const char* source :
         {R"("fuel": 1)", R"("smoke": 1, "color": "#ff0000")", R"("heat": 1, "shape": {"type": "point"})",
          R"("fuel": 1, "position": [0, 3, 0], "shape": {"type": "line", "points": [[0, 0, 0], [0, -3, 0]]})",
          R"("particles": "debris", "inherit": 1, "radius": {"min": 0.02, "max": 0.05})",
          R"("particles": "debris", "smoke": {"over": "life", "keys": [[0, 5], [1, 0]]})"}) {
        EXPECT_THAT(load_text(scene_with_source(source)).warnings, IsEmpty()) << source;
    }
}

TEST(Sources, ACurveThatNamesNoInputIsOverTime) {
    const Scene scene = load_text(scene_with_source(R"("heat": {"keys": [[0, 5], [3, 0]]})")).scene;
    EXPECT_EQ(std::get<Air>(scene.forces[0].kind).sources[0].heat.curve->over, CurveInput::time);
}

TEST(Sources, MistakesAreLocated) {
    EXPECT_THAT(only_error_in(scene_with_source(R"("fuel": 1)", "")), HasSubstr("sources[0].fuel: needs a volume"));
    EXPECT_THAT(only_error_in(scene_with_source(R"("smoke": 1)", "")), HasSubstr("sources[0].smoke: needs a volume"));
    const std::vector<std::pair<const char*, const char*>> errors{
        {R"("particles": "debri")", R"(particles: no emitter is named "debri"; did you mean "debris"?)"},
        {R"("particles": "debris", "shape": {"type": "point"})", "shape: cannot go with `particles`"},
        {R"("fuel": {"over": "life", "keys": [[0, 1]]})", "fuel: is not a per-particle value without `particles`"},
        {R"("radius": {"min": 1, "max": 2})", "radius: is not a per-particle value without `particles`"},
        {R"("fuel": 1, "shape": {"type": "line", "points": [[3, 0, 0], [4, 0, 0]]})",
         "shape: runs from [3, 0, 0] to [4, 0, 0], outside the box"}};
    for (const auto& [source, message] : errors)
        EXPECT_THAT(only_error_in(scene_with_source(source)), HasSubstr(std::string("sources[0].") + message));
}

TEST(Sources, SettingsThatDoLittleAreWarnedOf) {
    const std::vector<std::pair<const char*, const char*>> warnings{
        {"", "sources[0]: does nothing to the air; give it fuel"},
        {R"("fuel": 1, "radius": 1, "shape": {"type": "point"})", "radius: does nothing with a `shape`"},
        {R"("fuel": 1, "shape": {"type": "disc", "radius": 9})", "most of it is outside the box"},
        {R"("fuel": 1, "shape": {"type": "disc", "radius": 0.01})", "shape: is 0.02 m across"},
        {R"("fuel": 1, "rotation": [0, 9, 0])", "rotation: does nothing without a `shape`"},
        {R"("fuel": 1, "color": "#0000ff")", "color: is that of the source's `smoke`"},
        {R"("fuel": 1, "particles": "debris", "position": [1, 0, 0])", "position: does nothing with `particles`"},
        {R"("fuel": 1, "particles": "debris", "radius": 0.001)", "radius: is too small for the grid, which thins"}};
    for (const auto& [source, message] : warnings)
        EXPECT_THAT(load_text(scene_with_source(source)).warnings, ElementsAre(HasSubstr(message)));
}

TEST(Sources, ParticlesShouldBeFewAndCannotLoop) {
    const std::string source = R"("fuel": 1, "particles": "debris")";
    EXPECT_THAT(load_text(scene_with_source(source, R"("volume": {},)", R"("bursts": [{"count": 500000}],)")).warnings,
                ElementsAre(HasSubstr("particles: makes 5e+05 spheres at once")));
    EXPECT_THAT(only_error_in(scene_with_source(source).insert(1, R"("output": {"loop": true},)")),
                HasSubstr("particles: cannot loop"));
}

TEST(InFlame, MustNameAnAirThatBurns) {
    const auto scene = [](const char* source, const char* air, const char* name) {
        return scene_with_source(source, air, fmt::format(R"("in_flame": "{}",)", name));
    };
    const char* volume = R"("volume": {},)";
    EXPECT_THAT(load_text(scene(R"("fuel": 1)", volume, "fire")).warnings, IsEmpty());
    EXPECT_THAT(only_error_in(scene(R"("fuel": 1)", volume, "fyre")),
                HasSubstr(R"(emitters[0].in_flame: no air with a volume is named "fyre"; did you mean "fire"?)"));
    EXPECT_THAT(only_error_in(scene(R"("heat": 1)", "", "fire")), HasSubstr(R"(the air "fire" has no flames)"));
    EXPECT_THAT(load_text(scene(R"("smoke": 1)", volume, "fire")).warnings,
                ElementsAre(HasSubstr("in_flame: never fires")));
    EXPECT_THAT(only_error_in(R"({"emitters": [{"in_flame": "fire", "population": 9}]})"),
                HasSubstr("in_flame: cannot go with a `population`"));
}

}  // namespace
}  // namespace plume
