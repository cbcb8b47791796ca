#include "support/files.h"
#include "support/scenes.h"

namespace plume {
namespace {

class SceneMeshes : public InEmptyFolder {
protected:
    void SetUp() override {
        InEmptyFolder::SetUp();
        std::filesystem::create_directories("art/models");
        save("art/models/t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    }

    static LoadedScene load_colliders(const std::string& list) {
        save("art/s.json", R"({"colliders": [)" + list + "]}");
        return load_scene(find_scene("art/s.json"));
    }
};

TEST_F(SceneMeshes, AreRelativeToTheSceneLoadedOnceAndTransformed) {
    const LoadedScene loaded = load_colliders(R"(
        {"type": "mesh", "file": "models/t.obj", "scale": 2},
        {"type": "mesh", "file": "models\\t.obj", "scale": [2, 3, 1], "rotation": [0, 0, 90], "position": [0, 0, 5]})");
    EXPECT_THAT(loaded.files, ElementsAre("art/models/t.obj", "art/s.json"));
    const auto& first = std::get<Mesh>(loaded.scene.colliders.at(0).collider.geometry);
    const auto& second = std::get<Mesh>(loaded.scene.colliders.at(1).collider.geometry);
    EXPECT_EQ(first.file.mesh, second.file.mesh);
    EXPECT_EQ(first.scale, Vec3(2.0));
    EXPECT_THAT(second.facets().at(0).vertices,
                ElementsAre(Vec3(0, 0, 5), Vec3(0, 2, 5), Vec3(-3, 0, 5), Vec3(-3, 0, 5)));
}

TEST_F(SceneMeshes, AnErrorNamesTheMeshAndTheScene) {
    save("art/bad.obj", "v 0 0 0\nf 1 2 3\n");
    EXPECT_THAT(thrown_message<InputError>([] { load_colliders(R"({"type": "mesh", "file": "bad.obj"})"); }),
                StartsWith("art/s.json:1:41: colliders[0].file: cannot read art/bad.obj: line 2: "));
    EXPECT_THAT(thrown_message<InputError>([] {
                    load_colliders(R"({"type": "mesh", "file": "models/t.obj", "scale": 1e6, "position": [9, 0, 0]})");
                }),
                HasSubstr("lower `scale`"));
}

TEST(SceneMotion, AColliderMayNotJump) {
    EXPECT_THAT(only_error_in(R"({"colliders": [{"type": "plane", "motion": {"offset":
                    {"over": "time", "interpolate": "step", "keys": [[0, [0, 0, 0]], [1, [0, 1, 0]]]}}}]})"),
                HasSubstr("colliders[0].motion.offset.interpolate: would make the collider jump"));
}

TEST(SceneMotion, AMovingColliderInSimulatedAirGivesNoWarning) {
    const LoadedScene loaded = load_text(R"({"forces": [{"type": "air"}], "colliders": [{"type": "plane",
        "motion": {"offset": {"over": "time", "keys": [[0, [0, 0, 0]], [1, [0, 1, 0]]]}}}]})");
    EXPECT_THAT(loaded.warnings, testing::Not(testing::Contains(HasSubstr("colliders[0]"))));
}

}  // namespace
}  // namespace plume
