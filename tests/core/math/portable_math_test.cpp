#include "core/math/portable_math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace plume {
namespace {

TEST(PortableMath, AgreesWithTheCLibrary) {
    for (int step = -3000; step <= 3000; ++step) {
        const double x = step / 997.0;
        ASSERT_NEAR(portable::sin_turns(x), std::sin(2 * std::numbers::pi * x), 1e-14);
        ASSERT_NEAR(portable::cos_turns(x), std::cos(2 * std::numbers::pi * x), 1e-14);
        ASSERT_NEAR(portable::exp(200 * x) / std::exp(200 * x), 1, 1e-12);
        ASSERT_NEAR(portable::log(std::exp(200 * x)), 200 * x, 1e-12);
        ASSERT_NEAR(portable::pow(x + 3.1, x) / std::pow(x + 3.1, x), 1, 1e-13);
    }
}

TEST(PortableMath, IsExactWhereUsersWouldNotice) {
    for (int quarter = -8; quarter <= 8; ++quarter) {
        EXPECT_EQ(portable::sin_turns(quarter / 4.0), std::round(std::sin(quarter * std::numbers::pi / 2)));
        EXPECT_EQ(portable::cos_turns(quarter / 4.0), std::round(std::cos(quarter * std::numbers::pi / 2)));
    }
    EXPECT_EQ(portable::pow(0.3, 0), 1);
    EXPECT_EQ(portable::pow(1, 2.4), 1);
    EXPECT_EQ(portable::exp(-1e300), 0);
}

}  // namespace
}  // namespace plume
