/// What the camera adds: depth of field, motion blur, roll and exposure.

#include "render/linear_frame.h"

namespace plume {
namespace {

/// With 50 pixels to the metre at the origin, which is in focus. What is 5 m nearer has a circle of confusion of 25
/// pixels' radius for each metre of aperture.
Scene lens_scene(const std::string& members, double aperture) {
    return parse_scene(fmt::format(R"({{"output": {{"size": [96, 96]}}, {},
        "camera": {{"position": [0, 0, 10], "target": [0, 0, 0], "fov": {}, "aperture": {}}}}})",
                                   members, glm::degrees(2 * std::atan(0.096)), aperture));
}

/// Convolving with a disc of radius r keeps the sum, and adds r² / 4 to the variance.
void expect_convolved(const std::string& members, double variance_tolerance, double radius = 10) {
    for (const RasterizerKind rasterizer : rasterizers) {
        const Vec3 sharp = LinearFrame(lens_scene(members, 0), rasterizer).moments();
        const Vec3 soft = LinearFrame(lens_scene(members, radius / 25), rasterizer).moments();
        EXPECT_NEAR(soft.x / sharp.x, 1, 0.04) << members;
        for (const int axis : {1, 2})
            EXPECT_NEAR(soft[axis] - sharp[axis], radius * radius / 4, variance_tolerance) << members;
    }
}

TEST(DepthOfField, ParticlesOfEveryKindKeepTheirLight) {
    for (const std::string look :
         {R"("size": 0.02, "draw": {"texture": "disc", "blend": "add"})",
          R"("size": 0.3, "draw": {"texture": "disc", "blend": "add"})", R"("size": 0.4, "draw": {"blend": "add"})",
          R"("size": 0.3, "draw": {"texture": "square", "blend": "add"})",
          R"("size": 0.02, "velocity": [1, 0, 0], "draw": {"type": "line", "length": 0.3, "blend": "add"})"})
        expect_convolved(R"("emitters": [)" + one_particle(R"("position": [0, 0, 5], )" + look) + "]", 3);
}

TEST(DepthOfField, SolidsBlurByTheirDistanceFromTheFocus) {
    const auto square = [](int z) {
        return fmt::format(R"("world": {{"props": [{{"type": "box", "center": [0, 0, {}], "size": [0.3, 0.3, 0.001],
            "material": {{"color": [0, 0, 0], "glow": [1, 1, 1]}}}}]}})",
                           z);
    };
    expect_convolved(square(5), 5);
    EXPECT_NEAR(LinearFrame(lens_scene(square(0), 0.4)).moments().y, LinearFrame(lens_scene(square(0), 0)).moments().y,
                0.05);
}

TEST(DepthOfField, VolumesBlurToo) {
    expect_convolved(R"("warmup": 0.1, "world": {"lights": {"sun": {"intensity": 0}, "sky": [1, 1, 1]}},
        "forces": [{"type": "air", "center": [0, 0, 5], "size": [0.6, 0.6, 0.6], "cell": 0.02, "volume": {"wildness": 0},
                    "sources": [{"position": [0, 0, 5], "radius": 0.12, "smoke": 3, "noise": 0}]}])",
                     1, 4);  // a volume's blur is limited to 5% of the height
}

TEST(SolidMotionBlur, SpreadsAPropOverItsPathAndFollowsTheRetime) {
    // 600 m/s is 20 pixels in a frame.
    Scene scene = ortho_scene(
        R"("world": {"props": [{"type": "box", "size": [10, 10, 1], "material": {"color": [0, 0, 0], "glow": [1, 1, 1]},
        "motion": {"offset": {"keys": [[-1, [-600, 0, 0]], [1, [600, 0, 0]]]}}}]})");
    const Vec3 sharp = LinearFrame(scene).moments();
    scene.camera.shutter = 180;
    for (const double speed : {1.0, -2.0, 0.0}) {
        const Vec3 blurred = LinearFrame(scene, RasterizerKind::cpu, 0, speed).moments();
        const double variance = 100 * speed * speed / 12;
        EXPECT_NEAR(blurred.x / sharp.x, 1, 0.05) << speed;
        EXPECT_NEAR(blurred.y - sharp.y, variance, 0.2 * variance + 0.01) << speed;
        EXPECT_NEAR(blurred.z, sharp.z, 0.2) << speed;
    }
}

TEST(CameraRoll, TurnsThePictureClockwiseAndKeepsTheSky) {
    Scene scene = parse_scene(
        R"({"output": {"size": [64, 64]}, "camera": {"position": [0, 1, 9], "target": [0, 1, 0], "roll": 90},
        "world": {"sky": {"zenith": [1, 0, 0], "horizon": [1, 0, 0]}, "ground": {"color": [0, 0, 0]}}})");
    const LinearFrame frame(scene);
    for (const int y : {1, 62}) {
        EXPECT_NEAR(frame.at(60, y).r, 1, 0.01);
        EXPECT_NEAR(frame.at(3, y).r, 0, 0.01);
    }
}

TEST(Exposure, FollowsItsKeys) {
    const Scene scene =
        ortho_scene(R"("post": {"exposure": {"keys": [[0, -2], [1, 4]]}}, "world": {"background": [0.5, 0.5, 0.5]})");
    EXPECT_NEAR(LinearFrame(scene).at(3, 3).r, 0.125, 1e-3);
    EXPECT_NEAR(LinearFrame(scene, RasterizerKind::gl, 0.5).at(3, 3).r, 1, 2e-3);
}

}  // namespace
}  // namespace plume
