#include "support/scenes.h"

namespace plume {
namespace {

const std::string overridden = R"({"world": {"ground": {}}, "emitters": [
    {"name": "a.b", "rate": 1, "position": [1, 2, 3]}, {"name": "0", "rate": 2}, {"rate": 3}]})";

std::vector<double> rates_after(const Lines& assignments) {
    std::vector<double> rates;
    for (const SceneEmitter& entry : load_text(overridden, assignments).scene.emitters)
        rates.push_back(entry.emitter.rate.min.x);
    return rates;
}

TEST(Overrides, AnItemIsFoundByNameOrIndex) {
    EXPECT_THAT(rates_after({"emitters[0].rate=9"}), ElementsAre(9, 2, 3));
    EXPECT_THAT(rates_after({"emitters[a.b].rate=9"}), ElementsAre(9, 2, 3));
    EXPECT_THAT(rates_after({R"(emitters["a.b"].rate = 9)"}), ElementsAre(9, 2, 3));
    EXPECT_THAT(rates_after({"emitters.0.rate=9"}), ElementsAre(1, 9, 3));
    EXPECT_THAT(rates_after({"emitters.2.rate=9"}), ElementsAre(1, 2, 9));
    EXPECT_THAT(rates_after({"emitters.emitter1.rate=9"}), ElementsAre(1, 2, 9));
}

TEST(Overrides, TheyApplyInOrderAndMayAddAnItem) {
    EXPECT_THAT(rates_after({R"(emitters[3]={"name": "new", "rate": 4})", "emitters.new.rate=5"}),
                ElementsAre(1, 2, 3, 5));
    EXPECT_EQ(load_text(overridden, {R"(forces[0]={"type": "gravity"})"}).scene.forces.size(), 1);
}

TEST(Overrides, MissingObjectsAreMadeAndPlainTextIsAString) {
    const Scene changed =
        load_text(overridden, {"world.sky.zenith=#ff0000", "post.tonemap=filmic", "output.fps=24000/1001",
                               "world.ground=null", "emitters[0].position[1]=7"})
            .scene;
    EXPECT_EQ(changed.world.sky.value_or(Sky{}).zenith.rgb, Vec3(1, 0, 0));
    EXPECT_EQ(changed.post.tonemap, Tonemap::filmic);
    EXPECT_EQ(changed.output.fps, (FrameRate{24000, 1001}));
    EXPECT_FALSE(changed.world.ground);
    EXPECT_EQ(changed.emitters[0].emitter.position.min, Vec3(1, 7, 3));
}

TEST(Overrides, APartOfADefaultCanBeSet) {
    EXPECT_EQ(load_text("{}", {"output.size[0]=100"}).scene.output.size, (Size{100, 720}));
    EXPECT_EQ(load_text(overridden, {"emitters[2].position.1=5"}).scene.emitters[2].emitter.position.min,
              Vec3(0, 5, 0));
}

TEST(Overrides, AnErrorNamesTheFlag) {
    EXPECT_THAT(only_error_in(overridden, {"emitters[0].rate=-1"}),
                StartsWith("s.json: --set emitters[0].rate=-1: emitters[0].rate: is -1"));
    EXPECT_THAT(only_error_in(overridden, {"camera.fvo=1"}),
                HasSubstr("camera.fvo: is not a field; did you mean \"fov\"?"));
    EXPECT_THAT(only_error_in(overridden, {"emitters.emiter1.rate=1"}), HasSubstr("did you mean \"emitter1\"?"));
    EXPECT_THAT(only_error_in("{}", {"forces.breeze.strength=1"}), HasSubstr("forces: has no item named \"breeze\""));
    EXPECT_THAT(only_error_in(overridden, {"emitters[9].rate=1"}), HasSubstr("is a list of 3 items"));
    EXPECT_THAT(only_error_in(overridden, {"emitters[0].rate.max=1"}), HasSubstr("is 1, so it has no part \"max\""));
    EXPECT_THAT(only_error_in(overridden, {"seed"}), HasSubstr("write PATH=JSON"));
    for (const char* broken : {"=1", "a..b=1", "a[=1", "a[0]b=1", "a.=1"}) {
        EXPECT_THAT(only_error_in(overridden, {broken}), HasSubstr("is not a path"));
    }
}

TEST(Overrides, DoNotChangeTheAuthoredHeight) {
    const Scene doubled =
        load_text(R"({"output": {"size": [400, 300]}, "emitters": [{}]})", {"output.size=[800,600]"}).scene;
    EXPECT_EQ(to_render_scene(doubled).emitters.at(0).reference_height, 300);
}

}  // namespace
}  // namespace plume
