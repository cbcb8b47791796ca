#include "core/math/spline.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace plume {
namespace {

using Points = std::vector<std::pair<double, double>>;

Spline spline_through(const Points& points, Interpolation interpolation) {
    std::vector<CurveKey> keys;
    for (const auto& [x, y] : points) keys.push_back({x, Vec3(y)});
    return {keys, interpolation};
}

TEST(Spline, PassesThroughItsKeysAndIsConstantBeyondThem) {
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::smooth, Interpolation::step}) {
        const Spline spline = spline_through({{1, 5}, {2, -1}, {4, 3}}, interpolation);
        for (const auto& [x, y] : Points{{-1e9, 5}, {1, 5}, {2, -1}, {4, 3}, {1e9, 3}}) EXPECT_EQ(spline.at(x).x, y);
        for (const double x : {-7.0, 1.0, 7.0}) EXPECT_EQ(spline_through({{1, 5}}, interpolation).at(x).x, 5);
    }
}

TEST(Spline, JoinsKeysByLinesOrSteps) {
    EXPECT_DOUBLE_EQ(spline_through({{1, 5}, {2, -1}, {4, 3}}, Interpolation::linear).at(3.5).x, 2);
    EXPECT_EQ(spline_through({{1, 5}, {2, -1}, {4, 3}}, Interpolation::step).at(3.999).x, -1);
}

TEST(Spline, SmoothKeepsAParabolaOnEvenKeysAndALineOnUnevenOnes) {
    const Spline parabola = spline_through({{0, 0}, {1, 1}, {2, 4}, {3, 9}}, Interpolation::smooth);
    for (const double x : {1.1, 1.5, 1.8}) EXPECT_NEAR(parabola.at(x).x, x * x, 1e-12);
    const Spline line = spline_through({{0, 0}, {1, 2}, {1.01, 2.02}, {10, 20}}, Interpolation::smooth);
    for (const double x : {0.3, 1.005, 2.0, 9.0}) EXPECT_NEAR(line.at(x).x, 2 * x, 1e-12);
}

TEST(Spline, SmoothHasNoKinkAndStaysBetweenNeighbouringKeys) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> distribution(-2, 2);
    Points points{{0, 0}};
    while (points.size() < 300)
        points.emplace_back(points.back().first + std::exp(distribution(random)), distribution(random));
    const Spline spline = spline_through(points, Interpolation::smooth);
    for (size_t index = 1; index + 1 < points.size(); ++index) {
        const auto [x, y] = points[index];
        const auto [next_x, next_y] = points[index + 1];
        ASSERT_NEAR((y - spline.at(x - 1e-7).x) / 1e-7, (spline.at(x + 1e-7).x - y) / 1e-7, 1e-3);
        for (int part = 0; part < 50; ++part) {
            ASSERT_NEAR(spline.at(std::lerp(x, next_x, part / 50.0)).x, (y + next_y) / 2,
                        std::abs(next_y - y) / 2 + 1e-12);
        }
    }
}

}  // namespace
}  // namespace plume
