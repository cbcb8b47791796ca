#include "support/scenes.h"

namespace plume {
namespace {

/// A scene with @ for the value, what a user might write there, and what they meant.
struct FormCase {
    std::string scene;
    std::string written;
    std::string meant;

    std::string with(const std::string& value) const { return std::string(scene).replace(scene.find('@'), 1, value); }
};

std::string emitter_field(const std::string& name) {
    return with_emitter('"' + name + "\": @");
}

TEST(FormHints, ShowTheUsersDataInAFormThatLoads) {
    const std::vector<FormCase> cases{
        {emitter_field("life"), "[1, 2]", R"({"min": 1, "max": 2})"},
        {emitter_field("life"), "[2, 1]", R"({"min": 1, "max": 2})"},
        {emitter_field("life"), R"({"from": 1, "to": 2})", R"({"min": 1, "max": 2})"},
        {emitter_field("size"), "[1, 0]", R"({"over": "life", "keys": [[0, 1], [1, 0]]})"},
        {emitter_field("alpha"), "[0, 1, 0]", R"({"over": "life", "keys": [[0, 0], [0.5, 1], [1, 0]]})"},
        {emitter_field("alpha"), "[[0, 1], [1, 0]]", R"({"over": "life", "keys": [[0, 1], [1, 0]]})"},
        {emitter_field("alpha"), R"({"0": 1, "0.5": 0})", R"({"over": "life", "keys": [[0, 1], [0.5, 0]]})"},
        {emitter_field("rate"), R"([{"t": 0, "v": 5}, {"t": 2, "v": 9}])",
         R"({"over": "time", "keys": [[0, 5], [2, 9]]})"},
        {emitter_field("rate"), "[5, 9]", R"({"over": "time", "keys": [[0, 5], [1, 9]]})"},
        {emitter_field("color"), R"(["#f00", "#00f"])", R"({"min": "#f00", "max": "#00f"})"},
        {emitter_field("color"), R"([[0, "#f00"], [1, [0, 0, 1]]])",
         R"({"over": "life", "keys": [[0, "#f00"], [1, [0, 0, 1]]]})"},
        {emitter_field("color"), R"("Orange")", R"("#ffa500")"},
        {emitter_field("color"), R"("ff8800")", R"("#ff8800")"},
        {emitter_field("color"), R"("#ff880080")", R"("#ff8800")"},
        {emitter_field("color"), "\"rgb(255, 136, 0)\"", R"("#ff8800")"},
        {emitter_field("color"), "[1, 0.5, 0, 1]", "[1, 0.5, 0]"},
        {emitter_field("color"), R"({"r": 1, "g": 0.5, "b": 0})", "[1, 0.5, 0]"},
        {emitter_field("position"), R"({"x": 1, "z": 3, "y": 2})", "[1, 2, 3]"},
        {emitter_field("position"), R"("1, 2, 3")", "[1, 2, 3]"},
        {emitter_field("velocity"), "[[0, 1, 0], [1, 2, 1]]", R"({"min": [0, 1, 0], "max": [1, 2, 1]})"},
        {emitter_field("bursts"), "9", R"([{"count": 9}])"},
        {with_emitter(R"("alpha": {"keys": [@]})"), R"({"time": 0, "value": 1})", "[0, 1]"},
        {emitter_field("velocity"), "5", R"({"speed": 5})"},
        {emitter_field("bursts"), R"({"count": 9})", R"([{ "count": 9 }])"},
        {with_emitter(R"("bursts": [@])"), "[1, 9]", R"({"time": 1, "count": 9})"},
        {with_emitter(R"("draw": {"spin": @})"), "[-90, 90]", R"({"min": -90, "max": 90})"},
        {R"({"emitters": [{"name": "a"}, {"parent": @}]})", R"("a")", R"({"name": "a"})"},
        {R"({"emitters": [{"name": "a"}], "forces": [{"type": "wind", "affects": @}]})", R"("a")", R"(["a"])"},
        {R"({"camera": {"position": @}})", "[[0, 1, 2, 3], [1, 4, 5, 6]]",
         R"({"over": "time", "keys": [[0, [1, 2, 3]], [1, [4, 5, 6]]]})"},
        {R"({"colliders": [{"type": "box", "size": @}]})", "2", "[2, 2, 2]"},
        {R"({"colliders": [{"type": "plane", "material": @}]})", R"("#f00")", R"({"color": "#f00"})"},
        {R"({"output": {"size": @}})", R"("640x360")", "[640, 360]"},
        {R"({"world": {"ground": @}})", "true", "{}"},
        {R"({"world": {"ground": @}})", "false", "null"}};
    for (const FormCase& each : cases) {
        EXPECT_THAT(only_error_in(each.with(each.written)), HasSubstr(" " + each.meant));
        EXPECT_THAT(errors_in(each.with(each.meant)), IsEmpty()) << each.meant;
    }
}

TEST(FormHints, PutAFileInTheFieldThatTakesIt) {
    const std::vector<FormCase> cases{
        {with_emitter(R"("draw": {"texture": @})"), R"("smoke.png")", R"({"file": "smoke.png"})"},
        {emitter_field("draw"), R"("a.JPG")", R"({"type": "sprite", "texture": {"file": "a.JPG"}})"},
        {emitter_field("shape"), R"("m.obj")", R"({"type": "mesh", "file": "m.obj"})"},
        {R"({"colliders": [@]})", R"("m.glb")", R"({"type": "mesh", "file": "m.glb"})"},
        {R"({"world": {"sky": @}})", R"("sky.jpg")", R"({"file": "sky.jpg"})"},
        {R"({"world": {"sky": {"file": @}}})", R"({"path": "sky.jpg"})", R"("sky.jpg")"}};
    for (const FormCase& each : cases) {
        EXPECT_THAT(only_error_in(each.with(each.written)), testing::EndsWith("write " + each.meant));
    }
}

TEST(FormHints, DoNotHideOtherErrors) {
    EXPECT_THAT(only_error_in(with_emitter(R"("draw": {"texture": "puf"})")), HasSubstr("did you mean \"puff\"?"));
    EXPECT_THAT(only_error_in(with_emitter(R"("velocity": [0, 1e9, 0])")), HasSubstr("velocity[1]: is 1e9"));
    EXPECT_THAT(only_error_in(with_emitter(R"("alpha": 2)")), HasSubstr("from 0 to 1"));
}

}  // namespace
}  // namespace plume
