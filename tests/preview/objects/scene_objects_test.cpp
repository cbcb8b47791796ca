#include "preview/objects/picking.h"
#include "preview/test_scenes.h"

namespace plume::preview {
namespace {

struct Listed {
    LoadedScene loaded;
    SceneObjects objects;

    explicit Listed(const std::string& text) : loaded(load_scene({"s.json", text, {}})) {
        objects.update(loaded.scene, loaded.authored, 0);
    }

    std::vector<ObjectId> at(const Vec3& point, Pickable pickable = Pickable::marker_and_solid) const {
        const ScreenProjection projection{View(loaded.scene.camera, {800, 600}, 0), {400, 300}, 600};
        const auto filter = [&](const SceneObject& object) {
            return object.kind > ObjectKind::sun ? pickable : Pickable::no;
        };
        std::vector<ObjectId> ids;
        for (const Pick& pick : pick_objects(objects.all(), 0, projection, projection.to_screen(point), 9, filter))
            ids.push_back(pick.id);
        return ids;
    }
};

TEST(SceneObjects, WireframesFollowShapesAsTheyMove) {
    const Listed scene(R"({
      "colliders": [{ "type": "sphere", "radius": 2, "center": [0, 1, 0], "motion": { "offset": [3, 0, 0] } }],
      "emitters": [{ "position": { "keys": [[0, [0, 0, 0]], [2, [6, 2, 0]]] }, "shape": { "type": "disc", "radius": 2 } }]
    })");
    for (const ObjectKind kind : {ObjectKind::emitter, ObjectKind::collider}) {
        const SceneObject& object = *scene.objects.find({kind});
        EXPECT_EQ(object.position_at(1), Vec3(3, 1, 0));
        ASSERT_GT(object.wireframe->lines.size(), 10U);
        for (const auto& [from, to] : object.wireframe->lines)
            EXPECT_NEAR(glm::distance(object.pose_at(1).to_world(from), Vec3(3, 1, 0)), 2, 1e-9);
    }
}

TEST(SceneObjects, EveryBundledSceneHasSettingsForWhatItLists) {
    for (const SceneSource& source : bundled_scenes()) {
        LoadedScene loaded = load_scene(source);
        SceneObjects objects;
        objects.update(loaded.scene, loaded.authored, 0);
        for (const SceneObject& object : objects.all())
            EXPECT_TRUE(settings_of(loaded.authored, object.id)) << source.name << " " << object.name;
    }
}

TEST(Picking, TakesMarkersAndThenTheSmallestSolid) {
    const Listed scene(R"({
      "colliders": [{ "type": "box", "center": [0, 2, 0], "size": [4, 4, 4] }],
      "world": { "props": [{ "type": "sphere", "center": [1, 2, 0], "radius": 0.5 }] },
      "emitters": [{ "position": [1.3, 2, 0], "shape": { "type": "ring", "radius": 3, "normal": [0, 0, 1] } }]
    })");
    const ObjectId emitter{ObjectKind::emitter}, prop{ObjectKind::prop}, collider{ObjectKind::collider};
    EXPECT_EQ(scene.at({1.3, 2, 0}), (std::vector{emitter, prop, collider}));
    EXPECT_EQ(scene.at({-1, 1, 0}), std::vector{collider});
    EXPECT_TRUE(scene.at({4.3, 2, 0}).empty());
    EXPECT_EQ(scene.at({4.3, 2, 0}, Pickable::wireframe_too), std::vector{emitter});
}

TEST(Picking, APartStandsForItsEffect) {
    const Listed scene(R"({ "effects": [
      { "name": "row", "use": "lib/torch", "count": 2, "position": ["=-1 - index", 2, 0] },
      { "name": "one", "use": "lib/torch", "position": [2, 2, 0], "with": { "pole": 1.5 } }] })");
    EXPECT_EQ(scene.at({2, 1, 0}), (std::vector<ObjectId>{{ObjectKind::effect, 1}})) << "its pole";
    EXPECT_EQ(scene.at({-2, 2, 0}), (std::vector<ObjectId>{{ObjectKind::effect, 0}})) << "a second copy";
}

}  // namespace
}  // namespace plume::preview
