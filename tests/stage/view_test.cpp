#include "stage/view.h"

#include <gtest/gtest.h>

namespace plume {
namespace {

VectorValue keyed_path(std::vector<CurveKey> keys, Interpolation interpolation = Interpolation::linear) {
    VectorValue value{Vec3(1.0)};
    value.curve.emplace();
    value.curve->over = CurveInput::time;
    value.curve->keys = std::move(keys);
    value.curve->interpolate = interpolation;
    return value;
}

Vec3 right_at(const Camera& camera, double time) {
    return View(camera, {4, 4}, time).right;
}

/// The largest change of the image's right between instants 1 ms apart, over the first 3 s.
double largest_turn(const Camera& camera) {
    double largest = 0;
    for (int step = 0; step < 3000; ++step) {
        const double turn = glm::distance(right_at(camera, step / 1e3), right_at(camera, (step + 1) / 1e3));
        if (glm::isnan(turn)) return turn;  // a maximum would drop it
        largest = glm::max(largest, turn);
    }
    return largest;
}

TEST(OverheadCamera, KeepsItsHeadingWhenItArrivesOrLeaves) {
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::smooth}) {
        for (const double y : {50.0, -50.0}) {
            const Vec3 aside(3.3, y, -4.4);
            const Vec3 above(0, y, 0);
            const Vec3 heading(-0.8, 0, -0.6);
            for (const VectorValue& path : {keyed_path({{0, aside}, {1, above}, {1.5, 2.0 * above}}, interpolation),
                                            keyed_path({{1, above}, {2, aside}}, interpolation)}) {
                const Camera camera{.position = path, .target = Vec3(0.0)};
                for (const double time : {0.0, 0.999, 1.0, 1.2, 9.0}) {
                    EXPECT_LT(glm::distance(right_at(camera, time), heading), 1e-6) << time;
                }
            }
        }
    }
}

TEST(OverheadCamera, DoesNotSnapWhenTheTargetArrivesOrWhileOrbiting) {
    Camera camera{.position = Vec3(0.3, 9, 0.7), .target = keyed_path({{0, {5, 0, 1}}, {1, {0.1 + 0.2, 0, 0.7}}})};
    EXPECT_LT(largest_turn(camera), 1e-6);
    camera.orbit = Orbit{6.28};
    EXPECT_NEAR(largest_turn(camera), 1e-3, 1e-5);
}

TEST(OverheadCamera, TurnsSmoothlyDuringAStayBetweenTwoHeadings) {
    for (const Vec3& exit : {Vec3(0, 9, 5), Vec3(-5, 9, 0)}) {
        const Camera camera{.position = keyed_path({{0, {5, 9, 0}}, {1, {0, 9, 0}}, {2, {0, 9, 0}}, {3, exit}}),
                            .target = Vec3(0.0)};
        EXPECT_LT(largest_turn(camera), 0.01);
    }
}

TEST(OverheadCamera, HasXToTheRightIfItIsOverheadThroughoutAShot) {
    EXPECT_EQ(right_at({.position = Vec3(0, 9, 0), .target = Vec3(0.0)}, 1), Vec3(1, 0, 0));
    const Camera cuts{.position = keyed_path({{0, {5, 9, 0}}, {1, {0, 9, 0}}, {2, {-5, 9, 0}}}, Interpolation::step),
                      .target = Vec3(0.0)};
    for (const double time : {1.0, 1.5}) EXPECT_EQ(right_at(cuts, time), Vec3(1, 0, 0));
}

TEST(OrthographicView, BacksOffOnlyFromAGroundThatItWouldClip) {
    const auto backed_off = [](const Vec3& eye) {
        const Camera camera{.position = eye, .target = Vec3(0.0), .ortho_height = NumberValue(10)};
        return View(camera, {4, 4}, 0, 0.0).camera_depth;
    };
    EXPECT_EQ(backed_off({0, 100, 100}), 0);
    EXPECT_EQ(backed_off({0, 1, 0}), 0);
    EXPECT_EQ(backed_off({0, 0, 9}), 0);
    // At 45° the bottom edge meets the ground 5 m before the target, and a pole that fills the image is 10 m nearer.
    EXPECT_NEAR(backed_off({0, 1, 1}), 15 - glm::sqrt(2.0), 1e-9);
}

}  // namespace
}  // namespace plume
