#include "geometry/model/channel.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace plume {
namespace {

double first_value(const Channel& channel, double time) {
    std::array<double, 4> result{};
    channel.evaluate(time, result);
    return result[0];
}

TEST(Channel, StepsAndLinesHoldAtBothEnds) {
    Channel channel{0, Channel::Property::weights, Channel::Interpolation::linear, {1, 3}, {10, 20}};
    EXPECT_EQ(first_value(channel, 0), 10);
    EXPECT_EQ(first_value(channel, 1.5), 12.5);
    EXPECT_EQ(first_value(channel, 9), 20);
    channel.interpolation = Channel::Interpolation::step;
    EXPECT_EQ(first_value(channel, 2.99), 10);
    EXPECT_EQ(first_value(channel, 3), 20);
}

TEST(Channel, AStepKeyInSinglePrecisionFallsOnItsFrame) {
    const Channel channel{0, Channel::Property::weights, Channel::Interpolation::step, {0, 0.1F}, {0, 1}};
    EXPECT_EQ(first_value(channel, 3.0 / 30), 1);
}

TEST(Channel, ACubicSplineReproducesACubic) {
    // t³ from 1 to 3, with its slopes as tangents.
    const Channel channel{0, Channel::Property::weights, Channel::Interpolation::cubic, {1, 3}, {3, 1, 3, 27, 27, 27}};
    for (const double time : {1.2, 2.0, 2.9}) EXPECT_NEAR(first_value(channel, time), time * time * time, 1e-12);
}

TEST(Channel, RotationsTurnEvenlyTheShortWayRound) {
    const double half_angle = 0.4 * std::numbers::pi;
    const Channel channel{0,
                          Channel::Property::rotation,
                          Channel::Interpolation::linear,
                          {0, 1},
                          {0, 0, 0, 1, -std::sin(half_angle), 0, 0, -std::cos(half_angle)}};
    for (const double time : {0.1, 0.5, 0.8}) {
        std::array<double, 4> result{};
        channel.evaluate(time, result);
        EXPECT_NEAR(std::atan2(result[0], result[3]), time * half_angle, 1e-9);
    }
}

}  // namespace
}  // namespace plume
