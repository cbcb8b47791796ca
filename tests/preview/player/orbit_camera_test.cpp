#include "preview/player/orbit_camera.h"

#include <gtest/gtest.h>

#include "stage/view.h"

namespace plume::preview {
namespace {

TEST(OrbitCamera, StaysAboveTheGround) {
    const Camera start{.position = Vec3(0, 2, 5), .target = Vec3(0, 1, 0)};
    OrbitCamera camera(start, 0, 0.5);
    camera.orbit({0, -5});
    EXPECT_GT(camera.camera(start).position.min.y, 0.5);
    camera.pan({0, -9});
    camera.zoom(-9);
    EXPECT_GT(camera.camera(start).position.min.y, 0.5);
}

TEST(OrbitCamera, LooksAlongAnAxisInParallelUntilItOrbits) {
    const Camera start;
    OrbitCamera camera(start, 0);
    for (int axis = 0; axis < 3; ++axis) {
        for (const double sign : {-1, 1}) {
            camera.look_along(axis);
            const View view(camera.camera(start), {1, 1}, 0);
            EXPECT_NEAR(view.forward[axis], sign, 1e-6);
            EXPECT_FALSE(view.perspective);
            if (axis == 1) {
                EXPECT_NEAR(view.right.x, 1, 1e-6) << "or a pan would go the wrong way";
            }
        }
    }
    camera.orbit({0.1, 0});
    EXPECT_TRUE(View(camera.camera(start), {1, 1}, 0).perspective);
}

TEST(OrbitCamera, StartsWhereAMovingCameraIs) {
    const Camera orbiting{.position = Vec3(0, 3, 4), .target = Vec3(0, 0, 0), .orbit = Orbit{8}};
    const Camera still = OrbitCamera(orbiting, 2).camera(orbiting);
    EXPECT_TRUE(still.is_static());
    EXPECT_EQ(still.position.min, Vec3(4, 3, 0));
}

}  // namespace
}  // namespace plume::preview
