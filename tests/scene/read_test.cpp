#include "support/scenes.h"

namespace plume {
namespace {

TEST(Fields, AnEmptySceneHasTheDocumentedDefaults) {
    const Scene scene = load_text("{}").scene;
    EXPECT_EQ(scene.warmup, 0);
    EXPECT_EQ(scene.steps_per_second, 60);
    EXPECT_EQ(scene.output.fps, (FrameRate{30, 1}));
    EXPECT_EQ(scene.world.background.rgb, Vec3(0.0));
    EXPECT_FALSE(scene.world.sky || scene.world.ground);
    EXPECT_EQ(scene.post.tonemap, Tonemap::none);
    EXPECT_TRUE(scene.post.dither);
}

TEST(Fields, EachKindOfSlotIsFilled) {
    const Scene scene = load_text(R"({
        "$schema": "plume.schema.json", "seed": 9007199254740991,
        "output": {"size": [640, 360], "fps": 29.97},
        "world": {"ground": {"height": -1}, "sky": null, "background": "#808080"},
        "post": {"tonemap": "filmic", "dither": false},
        "colliders": [{"type": "tube", "path": [[0, 1, 2], [3, 4, 5]], "radius": 0.25, "response": {"type": "kill"}}]
    })")
                            .scene;
    EXPECT_EQ(scene.seed, 9007199254740991);
    EXPECT_EQ(scene.output.size, (Size{640, 360}));
    EXPECT_EQ(scene.output.fps, (FrameRate{30000, 1001}));
    EXPECT_EQ(scene.world.ground.value_or(Ground{}).height, -1);
    EXPECT_FALSE(scene.world.sky);
    EXPECT_NEAR(scene.world.background.rgb.g, 0.21586, 1e-5);
    EXPECT_EQ(scene.post.tonemap, Tonemap::filmic);
    EXPECT_FALSE(scene.post.dither);
    const Collider& collider = scene.colliders.at(0).collider;
    EXPECT_THAT(std::get<Tube>(collider.geometry).path, ElementsAre(Vec3(0, 1, 2), Vec3(3, 4, 5)));
    EXPECT_TRUE(std::holds_alternative<Kill>(collider.response.value_or(Response{})));
}

TEST(Fields, AllErrorsAreReportedTogetherInTextOrder) {
    EXPECT_THAT(errors_in(R"({
"emitters": [{"name": "smoke", "rate": -1, "lifetime": 2}],
"forces": [{"type": "gravty"}, {"type": "wind", "affects": ["smok"]}],
"colliders": [{"type": "polygon", "points": [[0, 0, 0], [1, 0, 0], [2, 0, 0]], "visble": true}],
"seed": 1, "seed": 2})"),
                ElementsAre(StartsWith("s.json:2:40: emitters[0].rate: is -1; it must be a number from 0 to 1e9"),
                            R"(s.json:2:44: emitters[0].lifetime: is not a field; did you mean "life"?)",
                            R"(s.json:3:21: forces[0].type: is "gravty"; did you mean "gravity"?)",
                            R"(s.json:3:61: forces[1].affects[0]: no emitter is named "smok"; did you mean "smoke"?)",
                            StartsWith("s.json:4:45: colliders[0].points: "),
                            R"(s.json:4:80: colliders[0].visble: is not a field; did you mean "visible"?)",
                            "s.json:5:12: seed: is given twice; keep one"));
}

TEST(Fields, NothingIsConvertedSilently) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("bursts": [{"count": 2.7}])", "bursts[0].count: is 2.7; it must be a whole number"},
        {R"("bursts": [{"count": 1e15}])", "bursts[0].count: is 1e15; it must be a whole number from 0 to 1e8"},
        {R"("bursts": {"count": 1})", "bursts: is an object; it must be a list"},
        {R"("rate": true)", "rate: is true; it must be a number"},
        {R"("rate": null)", "rate: is null; it must be a number"},
        {R"("rate": "100")", "rate: is the string \"100\"; leave out the quotes"},
        {R"("follow_detail": 1)", "follow_detail: is 1; it must be true or false"},
        {R"("name": 5)", "name: is 5; it must be a string"},
        {R"("position": [0, 1])", "position: is a list of 2 items; it must be [x, y, z]"},
        {R"("position": [0, 1, 1e300])", "position[2]: is 1e300; it must be a number"},
        {R"("color": "#ffaa0")", "color: is \"#ffaa0\"; it must be \"#rrggbb\""},
        {R"("color": "#-faa00")", "color: is \"#-faa00\"; it must be \"#rrggbb\""},
        {R"("color": [1, -1, 0])", "color[1]: is -1"},
        {R"("shape": "sphere")", R"(shape: is "sphere"; it must be an object, such as {"type": "sphere"})"},
        {R"("shape": {"radius": 1})", "shape: has no \"type\"; add it"},
        {R"("shape": {"type": "disc"})", "shape: has no \"radius\"; add it"}};
    for (const auto& [member, message] : cases) {
        EXPECT_THAT(only_error_in(with_emitter(member)), HasSubstr("emitters[0]." + message));
    }
}

TEST(Fields, AMisplacedKeyGetsAHint) {
    EXPECT_THAT(only_error_in(R"({"fps": 24})"), HasSubstr("it belongs inside output"));
    EXPECT_THAT(only_error_in(with_emitter(R"("response": {"restitution": 1})")),
                HasSubstr("belongs to the type bounce"));
    EXPECT_THAT(only_error_in(R"({"post": {"zzz": 1}})"), HasSubstr("the fields here are exposure, tonemap"));
}

TEST(Fields, ANewerVersionIsTheOnlyErrorReported) {
    EXPECT_THAT(only_error_in(R"({"novelty": 1, "version": 2})"),
                AllOf(StartsWith("s.json:1:27: version: "), HasSubstr("newer Plume")));
    EXPECT_THAT(only_error_in(R"({"version": 0})"), HasSubstr("it must be 1"));
}

TEST(Fields, ReportingStopsAfter100Errors) {
    std::string bursts;
    for (int burst = 0; burst < 5000; ++burst) bursts += R"({"cout": 1},)";
    const Lines lines = errors_in(with_emitter("\"bursts\": [" + bursts + "]"));
    ASSERT_EQ(lines.size(), 101);
    EXPECT_EQ(lines.back(), "s.json: stopped after 100 mistakes");
}

TEST(Values, ARangeOfVectorsIsPerChannelAndOneOfColoursIsNot) {
    const auto [emitter, look] = emitter_with(R"("life": {"min": 1, "max": 3}, "color": {"min": "#f00", "max": "#00f"},
                                                 "velocity": {"min": [0, 1, 2], "max": [3, 4, 5]})");
    EXPECT_EQ(emitter.life, NumberValue(1, 3));
    EXPECT_EQ(std::get<VectorValue>(emitter.velocity).max, Vec3(3, 4, 5));
    EXPECT_TRUE(std::get<VectorValue>(emitter.velocity).per_channel);
    EXPECT_EQ(look.color.max, Vec3(0, 0, 1));
    EXPECT_FALSE(look.color.per_channel);
}

TEST(Values, ACurveKeepsItsKeysAndScale) {
    const Look look = emitter_with(R"("alpha": {"over": "height", "keys": [[0, 1], [2, 4]], "interpolate": "step",
                                                "scale": {"min": 0.1, "max": 0.25}}, "size": {"keys": [[0, 3]]})")
                          .look;
    NumberValue alpha(0.1, 0.25);
    alpha.curve = {CurveInput::height, {{0, Vec3(1.0)}, {2, Vec3(4.0)}}, Interpolation::step};
    EXPECT_EQ(look.alpha, alpha);
    NumberValue size = 1;
    size.curve = {CurveInput::life, {{0, Vec3(3.0)}}, Interpolation::linear};
    EXPECT_EQ(look.size, size);
}

TEST(Values, AVelocityConeIsDistinguishedFromAValueByItsKeys) {
    EXPECT_EQ(std::get<VelocityCone>(emitter_with(R"("velocity": {"spread": 30})").emitter.velocity).spread, 30);
    EXPECT_TRUE(
        std::get<VectorValue>(emitter_with(R"("velocity": {"keys": [[0, [1, 2, 3]]]})").emitter.velocity).curve);
    EXPECT_THAT(only_error_in(with_emitter(R"("velocity": {"sped": 1})")), HasSubstr("did you mean \"speed\"?"));
}

TEST(Values, InvalidRangesAndCurvesAreRejected) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("life": {"min": 3, "max": 1})", "life: min has 3 where max has 1"},
        {R"("life": {"min": 3})", "life: has no \"max\""},
        {R"("life": {})", "life: is neither a range"},
        {R"("life": {"over": "life", "keys": [[0, 1]]})", "life.over: is \"life\"; it must be \"time\""},
        {R"("rate": {"min": 1, "max": 2})", "rate: is not a per-particle value"},
        {R"("rate": {"keys": [[0, 1]], "scale": {"min": 1, "max": 2}})",
         "rate.scale: is an object; it must be a number"},
        {R"("alpha": {"keys": []})", "alpha.keys: is a list of 0 items"},
        {R"("alpha": {"keys": [[0, 1, 2]]})", "alpha.keys[0]: is a list of 3 items; it must be a list of 2"},
        {R"("alpha": {"keys": [[0, 1], [0, 0]]})", "alpha.keys[1]: is at 0, after a key at 0"},
        {R"("alpha": {"keys": [[0, 2]]})", "alpha.keys[0][1]: is 2; it must be a number from 0 to 1"},
        {R"("alpha": {"keys": [[0, 0.5]], "scale": {"min": 1, "max": 3}})", "alpha.scale: takes a key to 1.5"}};
    for (const auto& [member, message] : cases) {
        EXPECT_THAT(only_error_in(with_emitter(member)), HasSubstr("emitters[0]." + message));
    }
}

TEST(SceneConversion, OnlyVisibleCollidersBecomeProps) {
    const Scene scene = load_text(R"({"output": {"detail": 4},
        "colliders": [{"type": "plane", "visible": false}, {"type": "box", "size": [1, 2, 3], "material": {"type": "glass"}}],
        "emitters": [{"position": {"keys": [[0, [0, 0, 0]], [1, [2, 4, 6]]]}}, {"follow_detail": false}]})")
                            .scene;
    const plume::SimulationSetup settings = to_simulation_setup(scene);
    EXPECT_EQ(settings.colliders.size(), 2);
    EXPECT_EQ(settings.detail, 4);

    const RenderScene render_scene = to_render_scene(scene);
    ASSERT_EQ(render_scene.world.props.size(), 1);
    EXPECT_EQ(std::get<Box>(render_scene.world.props[0].geometry).size, Vec3(1, 2, 3));
    EXPECT_TRUE(std::holds_alternative<GlassMaterial>(render_scene.world.props[0].material));
    EXPECT_EQ(render_scene.emitters.at(0).position.bounds().center(), Vec3(1, 2, 3));
    EXPECT_EQ(render_scene.emitters.at(0).detail, 4);
    EXPECT_EQ(render_scene.emitters.at(1).detail, 1);
}

}  // namespace
}  // namespace plume
