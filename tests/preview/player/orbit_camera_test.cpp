#include "preview/player/orbit_camera.h"

#include <gtest/gtest.h>

namespace plume::preview {
namespace {

TEST(OrbitCamera, StartsWhereAMovingCameraIs) {
    const Camera orbiting{.position = Vec3(0, 3, 4), .target = Vec3(0, 0, 0), .orbit = Orbit{8}};
    const Camera still = OrbitCamera(orbiting, 2).camera(orbiting);
    EXPECT_TRUE(still.is_static());
    EXPECT_EQ(still.position.min, Vec3(4, 3, 0));
}

}  // namespace
}  // namespace plume::preview
