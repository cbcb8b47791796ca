#include "stage/panorama_light.h"

#include <numbers>

#include "sim/support.h"

namespace plume {
namespace {

using std::numbers::pi;

/// `radiance` takes a direction, with -Z in the middle of the image and +X to the right of it.
template <class Radiance>
LinearImage panorama_of(const Radiance& radiance) {
    LinearImage image{{600, 300}, {}};
    for (int row = 0; row < 300; ++row) {
        for (int column = 0; column < 600; ++column) {
            const double polar = pi * (row + 0.5) / 300;
            const double azimuth = 2 * pi * ((column + 0.5) / 600 - 0.5);
            image.pixels.emplace_back(Vec3(radiance(Vec3(std::sin(polar) * std::sin(azimuth), std::cos(polar),
                                                         -std::sin(polar) * std::cos(azimuth)))),
                                      1);
        }
    }
    return image;
}

TEST(PanoramaLight, HarmonicsGiveTheIrradianceOfASmoothSky) {
    // The cosine lobe keeps 2/3 of the first band and 1/4 of the second.
    const PanoramaLight light(panorama_of([](const Vec3& n) { return 2 + n.x + n.y * n.z + (n.y * n.y - 1.0 / 3); }), 0,
                              1, {});
    EXPECT_EQ(light.sun.intensity, 0);
    for (const Vec3& n : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0.6, 0.8), Vec3(-0.6, -0.8, 0)})
        EXPECT_NEAR(light.ambient(n).r, 2 + 2 * n.x / 3 + (n.y * n.z + n.y * n.y - 1.0 / 3) / 4, 2e-3);
}

TEST(PanoramaLight, FindsTheSunAndTurnsIt) {
    const Vec3 towards_sun(0, 0.6, -0.8);
    const double radius = 0.05;
    const auto sky = [&](const Vec3& n) { return glm::dot(n, towards_sun) > std::cos(radius) ? 2000 : 0.1; };
    const PanoramaLight light(panorama_of(sky), 90, 2, Vec3(0.5));
    EXPECT_TRUE(near(light.sun.direction, {-0.8, 0.6, 0}, 0.005));
    const double intensity = 2 * 2000 * radius * radius;
    EXPECT_NEAR(light.sun.intensity, intensity, 0.04 * intensity);
    EXPECT_NEAR(light.sun.softness, glm::degrees(2 * radius), 0.3);
    EXPECT_NEAR(light.on_level_ground.r, 0.2, 0.02);
    EXPECT_NEAR(light.mean_below.r, 0.5 * (0.2 + 0.6 * intensity), 0.15);
}

}  // namespace
}  // namespace plume
