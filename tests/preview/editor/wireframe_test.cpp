#include "preview/editor/wireframe.h"

#include "preview/test_scenes.h"

namespace plume::preview {
namespace {

TEST(Wireframe, FollowsShapesAsTheyMove) {
    const Scene scene = parse_test_scene(R"({
      "colliders": [{ "type": "sphere", "radius": 2, "center": [0, 1, 0], "motion": { "offset": [3, 0, 0] } }],
      "emitters": [{ "position": { "keys": [[0, [0, 0, 0]], [2, [6, 2, 0]]] }, "shape": { "type": "disc", "radius": 2 } }]
    })");
    for (const Wireframe& wireframe : {emitter_wireframes(scene)[0], collider_wireframes(scene)[0]}) {
        ASSERT_GT(wireframe.lines.size(), 10U);
        for (const auto& [from, to] : wireframe.lines) {
            EXPECT_NEAR(glm::distance(wireframe.transform_at(1).to_world(from), Vec3(3, 1, 0)), 2, 1e-9);
        }
    }
}

}  // namespace
}  // namespace plume::preview
