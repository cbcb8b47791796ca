#include "core/math/noise.h"

#include <gtest/gtest.h>

namespace plume {
namespace {

TEST(Noise, IsContinuousAndFillsItsRange) {
    Bounds range;
    for (int step = -5000; step < 5000; ++step) {
        const Vec3 point = Vec3(0.25, 0.125, -0.5) * static_cast<double>(step);  // often on the border of a cell
        const double value = fractal_noise(point, 3, 7);
        ASSERT_NEAR(fractal_noise(point - 1e-6, 3, 7), value, 1e-4);
        range.grow(Vec3(value));
    }
    EXPECT_NEAR(range.min.x, -0.85, 0.15);
    EXPECT_NEAR(range.max.x, 0.85, 0.15);
}

}  // namespace
}  // namespace plume
