#include "core/image/color.h"

#include <gtest/gtest.h>

#include <cmath>

namespace plume {
namespace {

TEST(Color, FollowsTheSrgbTransferFunction) {
    const Vec3 linear = Color::from_srgb(0xff800a).rgb;
    EXPECT_EQ(linear.x, 1);
    EXPECT_NEAR(linear.y, std::pow((128 / 255.0 + 0.055) / 1.055, 2.4), 1e-12);
    EXPECT_NEAR(linear.z, 10 / 255.0 / 12.92, 1e-12);
    for (int code = 0; code < 256; ++code) EXPECT_NEAR(255 * linear_to_srgb(srgb_to_linear(code / 255.0)), code, 1e-9);
    EXPECT_EQ(linear_to_srgb(40), 1);
    EXPECT_EQ(linear_to_srgb(-1), 0);
    EXPECT_EQ(linear_to_srgb(std::nan("")), 0);
}

}  // namespace
}  // namespace plume
