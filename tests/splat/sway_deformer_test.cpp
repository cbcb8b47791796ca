#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(Sway, BendsWithTheWindAndPreservesTheDistanceToTheRoot) {
    SplatFixture fixture = blade_fixture({.size = 4, .sway = Sway{.flex = 30, .height = 80, .waves = 0}});
    fixture.scene.emitters[0].winds = {{Wind{{2, 0, 0}}, 1}};
    const Vec2 tip = centroid_of(fixture.draw(1));  // along (60, 80), and 80 from the root
    EXPECT_LT(glm::distance(tip, Vec2(48, 64 - 40)), 0.1);
}

}  // namespace
}  // namespace plume
