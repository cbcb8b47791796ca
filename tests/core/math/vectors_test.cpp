#include "core/math/vectors.h"

#include <gtest/gtest.h>

namespace plume {
namespace {

TEST(Vectors, HaveAFallbackWhereThereIsNoDirection) {
    EXPECT_EQ(normalize_or(Vec3(0.0), {0, 1, 0}), Vec3(0, 1, 0));
    EXPECT_EQ(tangent_to({0, 1, 0}), Vec3(1, 0, 0));
    EXPECT_EQ(tangent_to({-1, 0, 0}), Vec3(0, 0, 1));
}

}  // namespace
}  // namespace plume
