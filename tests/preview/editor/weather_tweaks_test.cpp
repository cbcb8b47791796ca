#include "preview/editor/weather_tweaks.h"

#include "preview/test_scenes.h"

namespace plume::preview {
namespace {

TEST(Muting, LeavesOutAForceAColliderOrALook) {
    const Scene scene = parse_test_scene(R"({
      "forces": [{ "type": "gravity" }], "colliders": [{ "type": "plane", "center": [0, 0.5, 0] }],
      "emitters": [{ "bursts": [{ "count": 1 }], "velocity": [0, 5, 0] }]
    })");
    const Scene free = parse_test_scene(R"({"emitters": [{ "bursts": [{ "count": 1 }], "velocity": [0, 5, 0] }]})");
    const Scene muted = with_tweaks(scene, {}, {{{"emitters", {true}}, {"forces", {true}}, {"colliders", {true}}}});
    EXPECT_EQ(uninterrupted_hash(to_simulation_setup(muted), 1), uninterrupted_hash(to_simulation_setup(free), 1));
    EXPECT_TRUE(std::holds_alternative<Invisible>(muted.emitters[0].look.draw));
}

}  // namespace
}  // namespace plume::preview
