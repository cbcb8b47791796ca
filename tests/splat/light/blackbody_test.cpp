#include "splat/light/blackbody.h"
#include "splat/splat_fixture.h"

namespace plume {
namespace {

Vec3 blackbody_emission(double kelvin) {
    SplatFixture fixture;
    Look look = square_look(4, Vec3(1), 1, BlendMode::add);
    look.temperature = kelvin;
    std::get<Sprite>(look.draw).material.unit_temperature = 1500;
    fixture.add(look);
    fixture.scene.post.exposure = std::log2(std::min(blackbody_xyz(1500).y / blackbody_xyz(kelvin).y, 1e6));
    return fixture.draw().light_at(0, 0) / fixture.scene.post.gain();
}

TEST(Blackbody, LiesOnThePlanckianLocus) {
    // CIE 1931 (x, y), from the table in John Walker's specrend.c ("Colour Rendering of Spectra").
    for (const auto& [kelvin, x, y] :
         {std::array{1500.0, 0.5857, 0.3931}, {3000.0, 0.4369, 0.4041}, {6500.0, 0.3135, 0.3237}}) {
        const auto chromaticity = [](const Vec3& xyz) { return xyz / (xyz.x + xyz.y + xyz.z); };
        EXPECT_TRUE(near(chromaticity(blackbody_xyz(kelvin)), {x, y, 1 - x - y}, 0.003)) << kelvin;

        // Back to XYZ from linear sRGB. 1500 K is out of gamut, hence its wider tolerance.
        const Vec3 rgb = blackbody_emission(kelvin);
        const Vec3 xyz(glm::dot(rgb, {0.4124, 0.3576, 0.1805}), luminance(rgb),
                       glm::dot(rgb, {0.0193, 0.1192, 0.9505}));
        EXPECT_TRUE(near(chromaticity(xyz), {x, y, 1 - x - y}, kelvin < 1900 ? 0.03 : 0.001)) << kelvin;
    }
}

TEST(Blackbody, GetsMonotonicallyDarkerAndRedderAsItCools) {
    Vec3 hotter = blackbody_emission(2000);
    for (int kelvin = 1900; kelvin >= 0; kelvin -= 100) {
        const Vec3 emission = blackbody_emission(kelvin);
        EXPECT_LE(emission.r, hotter.r) << kelvin;
        EXPECT_LE(emission.g * hotter.r, hotter.g * emission.r) << kelvin;
        hotter = emission;
    }
    EXPECT_EQ(hotter, Vec3(0.0));
}

TEST(Blackbody, LuminanceFollowsPlancksLaw) {
    EXPECT_NEAR(luminance(blackbody_emission(1500)), 1, 1e-3);
    for (const double kelvin : {1050.0, 1350.0, 1700.0, 2700.0, 5700.0}) {
        EXPECT_NEAR(luminance(blackbody_emission(kelvin)) * blackbody_xyz(1500).y / blackbody_xyz(kelvin).y, 1, 0.02)
            << kelvin;
    }
}

}  // namespace
}  // namespace plume
