#include <numbers>
#include "scene/effects/expression.h"
#include "support/scenes.h"

namespace plume {
namespace {

TEST(Expressions, FollowTheUsualPrecedence) {
    const auto value_of = [](const std::string& text) { return evaluate_expression(text, {{"a", 3}, {"wind.x", -2}}); };
    EXPECT_EQ(value_of("1 + 2 * a - 8 / 4 / 2"), 6);
    EXPECT_EQ(value_of("-a^2"), -9);
    EXPECT_EQ(value_of("2^3^2"), 512);
    EXPECT_EQ(value_of("wind.x^3 - -1"), -7);
    EXPECT_EQ(value_of("a <= 3 ? min(4, a, 5) : 9"), 3);
    EXPECT_EQ(value_of("clamp(a, 0, 1) + mix(10, 20, 0.25) + sin(90) + cos(90)"), 14.5);
    EXPECT_NEAR(value_of("2^0.5"), std::numbers::sqrt2, 1e-12);
    for (const char* bad : {"", "1 +", "1 / 0", "sqrt(-1)", "(-2)^0.5", "0,5", "a = 2", "rnd()", "tan(1)", "\"x\""})
        EXPECT_THROW(value_of(bad), InputError) << bad;
}

constexpr const char* declared = R"("parameters": {"height": {"default": 2, "min": 1, "max": 9, "unit": "m"},
    "twice": {"default": "=2 * height"}, "tint": {"default": "#ff0000"}, "form": {"default": {"type": "disc", "radius": "=twice"}}})";

std::string with_parameters(const std::string& members) {
    return "{" + std::string(declared) + R"(, "emitters": [{)" + members + "}]}";
}

TEST(Parameters, ReachEveryKindOfFieldButText) {
    const std::string text = with_parameters(R"("name": "=height", "position": [0, "=height + 1", 0], "shape": "=form",
        "bursts": [{"count": "=height * 3.3"}], "color": {"keys": [[0, "=tint"], ["=1 / height", "#ffffff"]]}, "stop": "=twice")");
    const auto [emitter, look] =
        load_scene({"s.json", text}, {{Override::from_parameter("height=4")}}).scene.emitters.at(0);
    EXPECT_EQ(emitter.name, "=height");
    EXPECT_EQ(emitter.position.min, Vec3(0, 5, 0));
    EXPECT_EQ(std::get<DiscShape>(emitter.shape).radius, 8);
    EXPECT_EQ(emitter.bursts.at(0).count, 13);
    EXPECT_EQ(emitter.stop, 8);
    EXPECT_EQ(look.color.curve->keys, (std::vector<CurveKey>{{0, {1, 0, 0}}, {0.25, {1, 1, 1}}}));
}

TEST(Parameters, MistakesAreNamed) {
    EXPECT_THAT(only_error_in(with_parameters(R"("rate": "=2 * heigth")")), HasSubstr(R"(did you mean "height"?)"));
    EXPECT_THAT(only_error_in(with_parameters(R"("rate": "=-height")")),
                HasSubstr("emitters[0].rate: is -2; it must be"));
    EXPECT_THAT(only_error_in(with_parameters(R"("rate": 1)"), {"parameters.height.default=30"}),
                HasSubstr("from 1 to 9 m"));
    EXPECT_THAT(only_error_in(R"({"parameters": {"a": 3}})"), HasSubstr(R"(write {"default": 3})"));
    EXPECT_THAT(only_error_in(R"({"parameters": {"a b": {"default": 3}}})"), HasSubstr("cannot be named"));
    EXPECT_THAT(only_error_in(R"({"parameters": {"a": {"default": "=a"}}})"), HasSubstr("parameters.a"));
}

}  // namespace
}  // namespace plume
