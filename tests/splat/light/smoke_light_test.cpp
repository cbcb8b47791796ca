#include "splat/light/sweep.h"
#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(SmokeLight, SweptOpticalDepthThroughASlabIsDensityTimesPathLength) {
    const LightGrid grid{.count = {48, 48, 48}};
    for (int axis = 0; axis < 3; ++axis) {
        // Ten cells thick, across `axis`.
        ScalarVolume density(grid.point_count());
        const glm::ivec3 strides = grid.strides();
        for (size_t point = 0; point < density.size(); ++point) {
            const size_t position = point / strides[axis] % 48;
            density[point] = position >= 19 && position < 29 ? 0.1F : 0;
        }
        for (const int side : {-1, 1}) {
            for (Vec3 to_light : {Vec3(0.0), Vec3(0.3, -0.45, 0.2)}) {
                to_light[axis] = side;
                ScalarVolume depth;
                sweep_optical_depth(grid, density, {glm::normalize(to_light)}, depth);
                const int middle = 24 * (strides.x + strides.y + strides.z);
                EXPECT_NEAR(depth.at(middle + 8 * side * strides[axis]), 0, 1e-6);
                EXPECT_NEAR(depth.at(middle - 8 * side * strides[axis]), glm::length(to_light), 1e-4);
            }
        }
    }
}

TEST(SmokeLight, SunlightThroughAUniformSlabFollowsBeerLambert) {
    // Black smoke from y = -20 to 20, seen from the side. Additive white probes measure the light inside it.
    constexpr double extinction = 0.05;
    const auto light_at = [](double y, double shadow, double detail) {
        SplatFixture fixture{{.detail = detail}};
        fixture.scene.world.lights = {.sun = {.direction = {0, 1, 0}},
                                      .sky = {Vec3(0.0)},
                                      .smoke = {.shadow_density = shadow, .anisotropy = 0, .multiple_scattering = 0}};
        const Vec3 slab(40, 40, 20);
        const auto count = std::lround(extinction * slab.x * slab.y * slab.z / 0.04);
        fixture.add({.size = 1,
                     .color = Color{Vec3(0.0)},
                     .alpha = 0.04,
                     .draw = Sprite{.texture = BuiltInTexture::square, .material = {.lit = true}}},
                    Vec3(0.0), count, slab);
        fixture.add({.size = 1, .draw = Sprite{.material = {BlendMode::add, true}}}, {0, y, 0}, 400, {30, 0, 10});
        return fixture.draw().total();
    };
    for (const double detail : {1.0, 3.0}) {
        for (const double y : {25.0, 10.0, -10.0, -25.0}) {
            const double path = std::clamp(20 - y, 0.0, 40.0);
            EXPECT_NEAR(std::log(light_at(y, 0, detail) / light_at(y, 1, detail)), extinction * path, 0.04) << y;
        }
    }
}

}  // namespace
}  // namespace plume
