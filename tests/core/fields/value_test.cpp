#include "core/fields/value.h"

#include <gtest/gtest.h>

#include "core/math/spline.h"

namespace plume {
namespace {

TEST(Value, ACurveIsMultipliedByItsScale) {
    NumberValue value(-2, 3);
    EXPECT_EQ(value.bounds().size(), Vec3(5));
    value.curve = Curve{CurveInput::time, {{0, Vec3(1)}, {1, Vec3(4)}}};
    EXPECT_EQ(value.bounds().min, Vec3(-8));
    EXPECT_EQ(value.bounds().max, Vec3(12));
    value.min = value.max;
    EXPECT_FALSE(value.is_constant());
    EXPECT_EQ(Spline(value).at(0.5), Vec3(7.5));
}

}  // namespace
}  // namespace plume
