#include "raster/packed_pixels.h"

#include <gtest/gtest.h>

#include <glm/gtc/packing.hpp>

#include "core/simd/instruction_set.h"
#include "raster/cpu_gbuffer.h"

namespace plume {
namespace {

TEST(PackedPixels, AColorIsInOpenGlsSharedExponentFormat) {
    for (float largest = 1e-4F; largest < 3e4F; largest *= 1.0137F) {
        const glm::vec3 color(0.3F * largest, largest, 0.001F * largest);
        const Rgb9e5 packed = Rgb9e5::pack(color);
        EXPECT_EQ(packed.unpack(), glm::unpackF3x9_E1x5(packed.bits));
        EXPECT_LE(max_component(glm::abs(packed.unpack() - color)), largest / 511) << largest;
    }
    EXPECT_EQ(Rgb9e5::pack({-1, 0, 0}).unpack(), glm::vec3(0));
    EXPECT_NEAR(Rgb9e5::pack({1e9, 0, 0}).unpack().r, Rgb9e5::max_value, 64);
}

TEST(PackedPixels, ANormalAlongAnAxisIsExact) {
    EXPECT_EQ(PackedNormal::pack({-1, 0, 1}).unpack(), glm::vec3(-1, 0, 1));
    const glm::vec3 normal(0.36, -0.48, 0.8);
    EXPECT_LT(max_component(glm::abs(PackedNormal::pack(normal).unpack() - normal)), 0.001);
}

/// Or a particle that lies on the surface, or the sky at an edge, would be lost.
TEST(PackedPixels, TheFurthestDepthIsNeverNearer) {
    for (const float nearest : {0.003F, 7.3F, 4000.F}) {
        for (const float span : {0.F, 1e-3F * nearest, 90.F, sky_depth}) {
            const glm::vec3 depths = PackedDepths::pack({nearest, nearest + span, 0.375}).unpack();
            EXPECT_EQ(depths.x, nearest);
            EXPECT_GE(depths.y, nearest + span);
            EXPECT_LE(depths.y, nearest + span * 1.0002F);
            EXPECT_EQ(depths.z, 0.375);
        }
    }
}

TEST(PackedPixels, ATileHoldsWhatTheyUnpackTo) {
    const Size size{5, 3};
    CpuGBuffer gbuffer;
    for (size_t index = 0; index < size.area(); ++index) {
        const auto value = static_cast<float>(index);
        gbuffer.static_light.emplace_back();
        gbuffer.albedo.push_back(Rgb9e5::pack({value, 0.1 * value, 3}));
        gbuffer.normal.push_back(PackedNormal::pack({-0.07 * value, 0.05 * value, 1}));
        gbuffer.depths.push_back(PackedDepths::pack({value, value * value, value / 14}));
    }
    const auto tile = std::make_unique<GBufferTile>();
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        swizzle_tile(gbuffer, size, {0, 0}, *tile);
        for (size_t index = 0; index < size.area(); ++index) {
            const auto texel = [&](const auto& planes) {
                const float* first = &planes.values[planes.index_of(index % size.width, index / size.width)];
                return glm::vec3(first[0], first[microtile_pixels], first[2 * microtile_pixels]);
            };
            EXPECT_EQ(texel(tile->albedo), gbuffer.albedo[index].unpack()) << name;
            EXPECT_EQ(texel(tile->normal), gbuffer.normal[index].unpack()) << name;
            EXPECT_EQ(texel(tile->depths), gbuffer.depths[index].unpack()) << name;
        }
    }
    cap_instruction_set("");
}

}  // namespace
}  // namespace plume
