/// Models in a scene: their names, and what is attached to them.

#include <numbers>

#include "sim/support.h"
#include "stage/view.h"
#include "support/files.h"
#include "support/gltf_builder.h"
#include "support/scenes.h"

namespace plume {
namespace {

class Models : public InEmptyFolder {
protected:
    void SetUp() override {
        InEmptyFolder::SetUp();
        save_turning_arm("arm.gltf");
    }
    static std::string with_arm(const std::string& members, const std::string& model = "") {
        return R"({"models": [{"name": "m", "file": "arm.gltf")" + model + "}], " + members + "}";
    }
    static std::vector<Particle> simulated(const std::string& text, double time) {
        return particles_at(to_simulation_setup(load_text(text).scene), time);
    }
    /// Where "Tip" is at a time of the file.
    static Vec3 tip_at(double time) {
        const double angle = 0.5 * std::numbers::pi * std::clamp(time, 0.0, 2.0);
        return {2 * std::cos(angle), 0, -2 * std::sin(angle)};
    }
};

TEST_F(Models, AnAttachedEmitterIsEvaluatedAtEachBirth) {
    const std::vector<Particle> particles =
        simulated(with_arm(R"("emitters": [{"attach": "m/Tip", "position": [0, 1, 0], "rate": 333, "life": 9}])"), 2.5);
    ASSERT_GT(particles.size(), 800);
    // The offset is not scaled with the node.
    for (const Particle& particle : particles)
        ASSERT_TRUE(near(particle.position, tip_at(2.5 - particle.age) + Vec3(0, 1, 0), 1e-5));
}

TEST_F(Models, VelocitiesTurnWithTheNodeAndInheritItsOwn) {
    const std::string emitter =
        R"("emitters": [{"attach": "m/Tip", "bursts": [{"time": 0.5, "count": 1}], "velocity": [1, 0, 0], "inherit": 1}])";
    const Vec3 outward = 0.5 * tip_at(0.5);
    EXPECT_TRUE(near(simulated(with_arm(emitter), 1).at(0).velocity,
                     outward + std::numbers::pi * glm::cross(Vec3(0, 1, 0), outward), 1e-4));
}

TEST_F(Models, StartSpeedRepeatAndPlacementApply) {
    const std::string emitter = R"("emitters": [{"attach": "m/Tip", "bursts": [{"time": 2.4, "count": 1}]}])";
    const auto born_at = [&](const std::string& model) {
        return simulated(with_arm(emitter, model), 2.5).at(0).position;
    };
    EXPECT_TRUE(near(born_at(R"(, "start": 1, "speed": 0.5)"), tip_at(0.7), 1e-5));
    EXPECT_TRUE(near(born_at(R"(, "repeat": true, "animation": "Turn")"), tip_at(0.4), 1e-5));
    EXPECT_TRUE(near(born_at(R"(, "scale": 3, "position": [0, 5, 0], "rotation": [0, 0, 90])"), {0, -1, 0}, 1e-5));
}

TEST_F(Models, AForceAndItsRegionAreInTheNodesFrame) {
    // After 2 s the arm has turned half way round, and stands still.
    const std::vector<Particle> particles = simulated(with_arm(R"(
        "forces": [{"type": "gravity", "acceleration": [2, 0, 0], "attach": "m/Tip", "region": {"radius": 1.5}}],
        "emitters": [{"position": [-2, 0, 0], "bursts": [{"time": 2, "count": 1}]},
                     {"position": [2, 0, 0], "bursts": [{"time": 2, "count": 1}]}])"),
                                                      3);
    EXPECT_TRUE(near(particles.at(0).velocity, {-2, 0, 0}, 1e-4));
    EXPECT_TRUE(near(particles.at(1).velocity, {0, 0, 0}, 0));
}

TEST_F(Models, ThingsAttachToCollidersAndPropsInAChain) {
    const std::vector<Particle> particles = simulated(with_arm(R"(
        "world": {"props": [{"type": "sphere", "radius": 1, "name": "lamp", "attach": "cart", "motion": {"offset": [0, 0, 3]}}]},
        "colliders": [{"type": "sphere", "radius": 1, "name": "cart", "attach": "m/Tip", "motion": {"offset": [0, 5, 0]}}],
        "emitters": [{"attach": "lamp", "bursts": [{"time": 1, "count": 1}]}])"),
                                                      1);
    EXPECT_TRUE(near(particles.at(0).position, {3, 5, -2}, 1e-5));
}

TEST_F(Models, ARigidNodeBatsAParticleAway) {
    // The square meets it face on at the tip's speed of pi.
    const Vec3 place = tip_at(0.5);
    const Particle particle = simulated(with_arm(fmt::format(R"("colliders": [{{"type": "model", "node": "m/Tip"}}],
        "emitters": [{{"position": [{}, 0, {}], "bursts": [{{"count": 1}}], "response": {{"type": "bounce", "restitution": 1}}}}])",
                                                             place.x, place.z)),
                                        0.6)
                                  .at(0);
    EXPECT_TRUE(near(particle.velocity, std::numbers::pi * glm::cross(Vec3(0, 1, 0), place), 0.03));
}

TEST_F(Models, TheCameraTakesItsPoseAndLensFromTheFile) {
    for (const std::string name : {"m/Camera", "m"}) {
        const View view(load_text(with_arm(R"("camera": {"from": ")" + name + "\"}")).scene.camera, {200, 100}, 0);
        const Vec2 pixel = view.project({1, 2, 0});
        EXPECT_NEAR(pixel.x, 50 / std::tan(0.25) * 0.1, 1e-6);
        EXPECT_NEAR(pixel.y, 50 / std::tan(0.25) * -0.2, 1e-6);
    }
}

TEST_F(Models, WrongNamesAreLocatedAndCorrected) {
    EXPECT_THAT(only_error_in(with_arm(R"("emitters": [{"attach": "m/Tpi", "rate": 1}])")),
                AllOf(StartsWith("s.json:1:"), HasSubstr("emitters[0].attach"), HasSubstr(R"(did you mean "Tip")")));
    EXPECT_THAT(only_error_in(with_arm(R"("camera": {"from": "Camera"})")), HasSubstr(R"(did you mean "m/Camera")"));
    EXPECT_THAT(only_error_in(with_arm(R"("emitters": [{"attach": "Tip", "rate": 1}])")),
                HasSubstr(R"(did you mean "m/Tip")"));
    EXPECT_THAT(only_error_in(with_arm(R"("seed": 1)", R"(, "animation": "turn")")),
                HasSubstr(R"(did you mean "Turn")"));
    EXPECT_THAT(only_error_in(with_arm(R"("colliders": [{"type": "model", "node": "m/Camera"}])")),
                HasSubstr("has no mesh"));
    EXPECT_THAT(only_error_in(with_arm(R"("world": {"lights": {"from": "m"}})")), HasSubstr("has no light"));
    EXPECT_THAT(
        only_error_in(
            R"({"colliders": [{"type": "plane", "name": "a", "attach": "b"}, {"type": "plane", "name": "b", "attach": "a"}]})"),
        HasSubstr("makes a cycle"));
    EXPECT_THAT(only_error_in(with_arm(R"("forces": [{"type": "air", "attach": "m"}])")),
                HasSubstr("attach its `sources`"));
}

TEST_F(Models, AFileThatCannotBeReadIsTheOnlyError) {
    const auto error_of = [](const std::string& file) {
        save(file, "not glTF");
        return only_error_in(R"({"models": [{"name": "m", "file": ")" + file + R"("}], "camera": {"from": "m/Camera"},
            "colliders": [{"type": "model", "node": "m"}], "emitters": [{"shape": {"type": "model", "node": "m"}, "rate": 1}]})");
    };
    for (const std::string file : {"a.fbx", "a.abc", "a.usdz", "a.blend"})
        EXPECT_THAT(error_of(file), HasSubstr("glTF 2.0")) << file;
    EXPECT_THAT(error_of("a.glb"), HasSubstr("cannot read"));
}

TEST_F(Models, ALoopNeedsAModelThatComesBack) {
    const std::string loop =
        R"("duration": 1, "output": {"loop": true}, "emitters": [{"attach": "m/Tip", "rate": 30}])";
    EXPECT_THAT(only_error_in(with_arm(loop)), HasSubstr("models[0]: cannot loop"));
    EXPECT_THAT(errors_in(with_arm(loop, R"(, "repeat": true, "speed": 2)")), IsEmpty());
}

TEST(Retime, IsCheckedAgainstTheClock) {
    EXPECT_THAT(only_error_in(R"({"retime": {"keys": [[0, 0], [1, -1]]}})"), HasSubstr("lengthen the `warmup`"));
    EXPECT_THAT(only_error_in(R"({"retime": 1, "output": {"loop": true}})"), HasSubstr("cannot go with `loop`"));
    const Scene scene = load_text(R"({"duration": 3, "retime": {"keys": [[0, 0], [1, 7], [3, 1]]}})").scene;
    EXPECT_EQ(scene.end_time(), 7);
    EXPECT_DOUBLE_EQ(scene.time_of(60), 4);
}

}  // namespace
}  // namespace plume
