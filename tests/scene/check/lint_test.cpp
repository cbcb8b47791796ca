#include <fmt/core.h>

#include "scene/check/face_counts.h"
#include "support/scenes.h"

namespace plume {
namespace {

Lines warnings_in(const std::string& text) {
    return load_text(text).warnings;
}

Lines names_in(const std::string& text) {
    Lines names;
    for (const SceneEmitter& entry : load_text(text).scene.emitters) names.push_back(entry.emitter.name);
    return names;
}

TEST(Names, UnnamedEmittersKeepTheirNamesWhenANamedOneIsAdded) {
    EXPECT_THAT(names_in(R"({"emitters": [{}, {}]})"), ElementsAre("emitter1", "emitter2"));
    EXPECT_THAT(names_in(R"({"emitters": [{"name": "new"}, {}, {"name": ""}]})"),
                ElementsAre("new", "emitter1", "emitter2"));
    EXPECT_THAT(names_in(R"({"emitters": [{}, {"name": "emitter1"}]})"), ElementsAre("emitter2", "emitter1"));
}

TEST(Parents, MustExistFormNoCycleAndRespectTheDepthLimit) {
    EXPECT_THAT(only_error_in(R"({"emitters": [{"name": "rocket"}, {"parent": {"name": "roket"}}]})"),
                HasSubstr("1:55: emitters[1].parent.name: no emitter is named \"roket\"; did you mean \"rocket\"?"));
    EXPECT_THAT(
        errors_in(R"({"emitters": [{"name": "a", "parent": {"name": "b"}}, {"name": "b", "parent": {"name": "a"}}]})"),
        testing::Contains(HasSubstr(R"(emitters[0].parent.name: makes a cycle, "a" from "b" from "a")")));
    std::string chain = R"({"emitters": [{"name": "0", "rate": 1})";
    for (int depth = 1; depth <= 9; ++depth) {
        EXPECT_THAT(errors_in(chain + "]}"), IsEmpty());
        chain += fmt::format(R"(, {{"name": "{}", "parent": {{"name": "{}"}}}})", depth, depth - 1);
    }
    EXPECT_THAT(only_error_in(chain + "]}"), HasSubstr("emitters[9].parent.name: nests more than 8 deep"));
}

TEST(Parents, ExponentialGrowthIsRejectedAtLoad) {
    const std::string scene = R"({"emitters": [{"name": "a", "bursts": [{"count": 1000}], "life": 1},
        {"name": "b", "parent": {"name": "a", "count": 1000}, "life": 1},
        {"name": "c", "parent": {"name": "b", "on": "path", "count": 1000}}]})";
    EXPECT_THAT(only_error_in(scene), HasSubstr("emitters[2].parent.count: brings the scene to 1e+09 particles"));
    EXPECT_THAT(errors_in(scene, {"duration=0.9"}), IsEmpty());
    EXPECT_THAT(only_error_in(with_emitter(R"("rate": 5, "population": 9)")),
                HasSubstr("cannot go with a `population`"));
    EXPECT_THAT(only_error_in(with_emitter(R"("population": 1e7, "draw": {"type": "trail", "segments": 20})")),
                HasSubstr("population: brings the scene to 2.1e+08 particles"));
}

TEST(Names, AreTheSameHoweverTheirAccentsAreEncoded) {
    const LoadedScene loaded = load_text(R"({"forces": [{"type": "gravity", "affects": ["fum\u00e9e"]}],
                                             "emitters": [{"name": "fume\u0301e"}]})",
                                         {"emitters.fum\u00e9e.rate=1"});
    EXPECT_EQ(loaded.scene.emitters[0].emitter.name, "fum\u00e9e");
}

TEST(Names, MustBeUniqueAndAffectsMustUseThem) {
    EXPECT_THAT(only_error_in(R"({"emitters": [{"name": "a"}, {"name": "a"}]})"),
                StartsWith("s.json:1:39: emitters[1].name: \"a\" is also the name of emitters[0]"));
    EXPECT_THAT(
        only_error_in(R"({"colliders": [{"type": "plane", "affects": ["rain"]}], "emitters": [{"name": "a"}]})"),
        HasSubstr("colliders[0].affects[0]: no emitter is named \"rain\"; use a"));
    EXPECT_THAT(only_error_in(R"({"forces": [{"type": "gravity", "affects": [1]}]})"),
                HasSubstr("it must be a string"));
}

TEST(Limits, TooManyParticlesOrStepsAreRejected) {
    EXPECT_THAT(errors_in(with_emitter(R"("rate": 4e7, "life": 2)")), IsEmpty());
    EXPECT_THAT(only_error_in(with_emitter(R"("rate": 4e7, "life": 3)")),
                HasSubstr("emitters[0].rate: brings the scene to 1.2"));
    EXPECT_THAT(only_error_in(with_emitter(R"("bursts": [{"count": 1e6}])"), {"output.detail=200"}),
                HasSubstr("emitters[0].bursts: brings the scene to 2e+08 particles"));
    EXPECT_THAT(only_error_in(R"({"warmup": 1e6, "steps_per_second": 1e4})"),
                HasSubstr("steps_per_second: makes 1e+10 steps"));
    EXPECT_THAT(only_error_in(R"({"duration": 0.01})"), HasSubstr("duration: 0.01 s at 30 fps is no frame"));
}

TEST(Limits, BirthsAreCountedOverTheWholeRun) {
    const std::string child = R"("name": "a", "rate": 1e4, "life": 0.1}, {"life": 0.1, "parent": {"name": "a", )";
    const std::vector<std::pair<std::string, std::string>> ten_million_a_second{
        {R"("rate": 1e7, "life": 0.1)", "[0].rate"},
        {R"("bursts": [{"time": -440, "count": 1e6, "every": 0.1}], "life": 0.1)", "[0].bursts"},
        {R"("population": 1e6, "life": 0.1)", "[0].population"},
        {child + R"("count": 1000})", "[1].parent.count"},
        {child + R"("on": "path", "rate": 1e4})", "[1].parent.rate"}};
    for (const auto& [members, field] : ten_million_a_second) {
        const std::string scene = with_emitter(members);
        EXPECT_THAT(only_error_in(scene, {"duration=1000"}), HasSubstr(field + ": makes 1e+10 births in 1000 s"));
        EXPECT_THAT(only_error_in(scene, {"duration=1", "warmup=440"}), HasSubstr("births"));
        EXPECT_THAT(only_error_in(scene, {"duration=100", "output.detail=5"}), HasSubstr("births"));
        EXPECT_THAT(errors_in(scene, {"duration=420"}), IsEmpty());
        EXPECT_THAT(errors_in(with_emitter(members + R"(, "start": 600)"), {"duration=1000"}), IsEmpty());
        EXPECT_THAT(errors_in(with_emitter(members + R"(, "stop": 400)"), {"duration=1000"}), IsEmpty());
    }
}

TEST(Limits, FacesAreCountedOverTheWholeScene) {
    const auto repeated = [](const std::string& item, int count) {
        std::string list = item;
        while (--count > 0) list += "," + item;
        return "[" + list + "]";
    };
    const std::string spheres = repeated(R"({"type": "sphere", "radius": 100})", 400);
    EXPECT_THAT(only_error_in(R"({"colliders": )" + spheres + "}"), HasSubstr("faces that are drawn to 1.31e+07"));
    EXPECT_THAT(only_error_in(R"({"world": {"props": )" + repeated(R"({"type": "rock", "count": 2000})", 200) + "}}"),
                HasSubstr("world.props: bring the faces"));
    EXPECT_THAT(only_error_in(with_emitter(R"("bursts": [{"count": 1, "every": "soon"}])")), HasSubstr("every"));
    EXPECT_THAT(only_error_in(with_emitter(R"("bursts": )" + repeated(R"({"count": 1, "every": 1})", 65))),
                HasSubstr("has 65 that repeat"));

    const Scene scene = load_text(R"({"world": {"props": [{"type": "rock", "count": 9}, {"type": "sphere", "radius": 2},
        {"type": "tube", "path": [[0, 0, 0], [0, 2, 0], [2, 2, 0]], "radius": 0.1, "bend_radius": 1},
        {"type": "polygon", "points": [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]}]}})")
                            .scene;
    size_t generated = 0;
    for (const Prop& prop : scene.world.props) {
        generated += std::visit([](const auto& shape) { return shape.facets().size(); }, prop.geometry);
    }
    EXPECT_EQ(count_faces(scene).drawn, generated);
}

TEST(Limits, ApplyUpToTheRequestedEndTime) {
    const SceneSource source{"s.json", with_emitter(R"("rate": 1e6, "life": 1000)"), {}};
    EXPECT_NO_THROW(load_scene(source, {.end_time = 90}));
    EXPECT_THROW(load_scene(source, {.end_time = 110}), InputError);
}

TEST(Warnings, AirWithoutDragMovesNothing) {
    const std::string forces =
        R"({"forces": [{"type": "wind", "affects": ["a"]}, {"type": "turbulence"}, {"type": "gravity"}],
                                   "emitters": [{"name": "a", "rate": 1}, {"rate": 1, "drag": )";
    EXPECT_THAT(warnings_in(forces + "0}]}"),
                ElementsAre(StartsWith("s.json:1:13: warning: forces[0]: moves nothing"), HasSubstr("forces[1]")));
    EXPECT_THAT(warnings_in(forces + "2}]}"), ElementsAre(HasSubstr("forces[0]")));
}

TEST(Warnings, SettingsWithNoEffectAreReported) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "emitters[0]: never fires from 0 to 5 s"},
        {R"("bursts": [{"time": 9, "count": 1}])", "never fires"},
        {R"("rate": {"keys": [[5, 0], [6, 100]]})", "never fires"},
        {R"("rate": 1, "bursts": [{"time": -1, "count": 1}])", "bursts[0].time: is before the clock starts"},
        {R"("rate": 1, "color": [255, 170, 0])", "write \"#ffaa00\""},
        {R"("rate": 1, "alpha": 0)", "alpha: is always 0"},
        {R"("rate": 1, "temperature": 1800, "color": "#3060ff")", "for a blue fire, use `flame_color`"},
        {R"("rate": 1, "flame_color": "#3060ff")", "flame_color: does nothing without a `temperature`"},
        {R"("rate": 1, "size": {"keys": [[0, 1], [4, 2]]})", "life runs from 0 to 1"}};
    for (const auto& [members, message] : cases) {
        EXPECT_THAT(warnings_in(with_emitter(members)), ElementsAre(HasSubstr(message)));
    }
    EXPECT_THAT(warnings_in("{}"), ElementsAre(HasSubstr("no particles")));
}

TEST(Warnings, AWellFormedSceneHasNone) {
    for (const char* members : {R"("rate": 1, "color": [12, 4, 1])", R"("rate": {"keys": [[1, 0], [2, 9], [3, 0]]})",
                                R"("bursts": [{"count": 1}], "alpha": 0, "draw": {"type": "none"})"}) {
        EXPECT_THAT(warnings_in(with_emitter(members)), IsEmpty());
    }
}

}  // namespace
}  // namespace plume
