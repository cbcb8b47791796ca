#include <gtest/gtest.h>

#include <random>

#include "core/simd/instruction_set.h"
#include "raster/clip_polygon.h"

#define HWY_TARGET_INCLUDE "raster/scanline_test.cpp"
#include "raster/scanline-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The position and nearness of each covered sample.
std::vector<glm::vec3> samples_of(const std::vector<ScreenTriangle>& triangles, const Rect& area) {
    std::vector<glm::vec3> samples;
    for (const ScreenTriangle& triangle : triangles) {
        scan_triangle(triangle, area, [&](const Fragments& fragments) HWY_ATTR {
            HWY_ALIGN float nearness[lanes];
            hn::Store(fragments.nearness, float_tag, nearness);
            for (size_t lane = 0; lane < hn::CountTrue(float_tag, fragments.is_covered); ++lane)
                samples.emplace_back(glm::vec2(fragments.x + static_cast<int>(lane), fragments.row) + 0.5F,
                                     nearness[lane]);
        });
    }
    return samples;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(samples_of);

constexpr Rect area{-1, -1, 70, 20};

/// A jittered grid over more than `area`, on the plane z = x - 2 y. Many of its corners and edges lie on samples.
std::vector<ScreenTriangle> grid_of_triangles() {
    constexpr size_t side = 5;
    std::mt19937 random(1);
    std::vector<glm::vec3> points;
    for (size_t index = 0; index < side * side; ++index) {
        const glm::vec2 jitter = glm::vec2(random() % 3, random() % 3) + 0.5F;
        const glm::vec2 point = glm::vec2(index % side * 25, index / side * 9) - 8.F + jitter;
        points.emplace_back(point, point.x - 2 * point.y);
    }
    std::vector<ScreenTriangle> triangles;
    for (size_t index = 0; index < side * (side - 1); ++index) {
        if (index % side == side - 1) continue;
        triangles.push_back({points[index], points[index + 1], points[index + side]});
        triangles.push_back({points[index + 1], points[index + side], points[index + side + 1]});
    }
    return triangles;
}

TEST(ScanTriangle, CoversEachSampleOfAMeshOnce) {
    std::vector<std::pair<float, float>> expected, found;
    for (const Rect& pixel : split(area, {1, 1})) expected.emplace_back(pixel.left + 0.5, pixel.top + 0.5);
    for (const glm::vec3& sample : HWY_DYNAMIC_DISPATCH(samples_of)(grid_of_triangles(), area)) {
        ASSERT_NEAR(sample.z, sample.x - 2 * sample.y, 1e-4);
        found.emplace_back(sample.x, sample.y);
    }
    std::ranges::sort(expected);
    std::ranges::sort(found);
    EXPECT_TRUE(found == expected);
}

TEST(ScanTriangle, HasTheSameBitsInEveryInstructionSet) {
    const std::vector<glm::vec3> samples = HWY_DYNAMIC_DISPATCH(samples_of)(grid_of_triangles(), area);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_TRUE(HWY_DYNAMIC_DISPATCH(samples_of)(grid_of_triangles(), area) == samples) << name;
    }
    cap_instruction_set("");
}

TEST(ClipPolygon, CutsOffACorner) {
    std::vector<glm::vec2> polygon{{0, 0}, {4, 0}, {0, 4}};
    clip_polygon(polygon, [](const glm::vec2& point) { return 1 - point.y; });
    EXPECT_TRUE(polygon == std::vector<glm::vec2>({{0, 0}, {4, 0}, {3, 1}, {0, 1}}));
    clip_polygon(polygon, [](const glm::vec2& point) { return point.x - 5; });
    EXPECT_TRUE(polygon.empty());
}

}  // namespace
}  // namespace plume
#endif
