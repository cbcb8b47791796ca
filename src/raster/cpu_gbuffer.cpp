#include "raster/cpu_gbuffer.h"

#include <algorithm>

#include "core/math/vectors.h"

#define HWY_TARGET_INCLUDE "raster/cpu_gbuffer.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// A strip is one pixel row of a microtile, or part of one if vectors are narrower.
constexpr hn::CappedTag<float, microtile_size> strip_tag;
using Strip = hn::Vec<decltype(strip_tag)>;
using StripChannels = std::array<Strip, 4>;

HWY_INLINE StripChannels load_strip(const glm::vec4* pixels) {
    StripChannels strip;
    hn::LoadInterleaved4(strip_tag, &pixels->x, strip[0], strip[1], strip[2], strip[3]);
    return strip;
}

HWY_INLINE StripChannels load_strip(const HalfPixel* pixels) {
    constexpr hn::Rebind<uint16_t, decltype(strip_tag)> bits_tag;
    std::array<hn::Vec<decltype(bits_tag)>, 4> bits;
    hn::LoadInterleaved4(bits_tag, pixels->data(), bits[0], bits[1], bits[2], bits[3]);
    const auto to_float = [&](size_t channel) HWY_ATTR {
        return hn::PromoteTo(strip_tag, hn::BitCast(hn::Rebind<hwy::float16_t, decltype(strip_tag)>(), bits[channel]));
    };
    return {to_float(0), to_float(1), to_float(2), to_float(3)};
}

/// The minimum and maximum of each channel.
struct ChannelRanges {
    glm::vec4 low{0};
    glm::vec4 high{0};
};

/// Copies one tile of a row-major layer into `planes`, repeating the edge pixels past the frame's border.
template <class Pixel, size_t channels>
HWY_INLINE ChannelRanges swizzle_layer(const LargeArray<Pixel>& layer, Size size, glm::ivec2 origin,
                                       TilePlanes<channels>& planes) {
    if (layer.empty()) return {};
    StripChannels low = load_strip(&layer[static_cast<size_t>(origin.y) * size.width + origin.x]);
    StripChannels high = low;
    for (int y = 0; y < tile_height; ++y) {
        const Pixel* row = &layer[static_cast<size_t>(std::min(origin.y + y, size.height - 1)) * size.width];
        for (int x = 0; x < tile_width; x += static_cast<int>(hn::Lanes(strip_tag))) {
            const StripChannels strip = load_strip(row + std::min(origin.x + x, size.width - 1));
            float* first = &planes.values[planes.index_of(x, y)];
            for (size_t channel = 0; channel < channels; ++channel) {
                hn::Store(strip[channel], strip_tag, first + channel * microtile_pixels);
                low[channel] = hn::Min(low[channel], strip[channel]);
                high[channel] = hn::Max(high[channel], strip[channel]);
            }
        }
    }
    ChannelRanges ranges;
    for (int channel = 0; channel < static_cast<int>(channels); ++channel) {
        ranges.low[channel] = hn::GetLane(hn::MinOfLanes(strip_tag, low[channel]));
        ranges.high[channel] = hn::GetLane(hn::MaxOfLanes(strip_tag, high[channel]));
    }
    return ranges;
}

void swizzle_tile_simd(const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin, GBufferTile& tile) {
    const ChannelRanges depths = swizzle_layer(gbuffer.depths, size, origin, tile.depths);
    tile.nearest_solid = depths.low[0];
    tile.farthest_solid = depths.high[1];
    tile.nearest_glass = depths.low[3];
    swizzle_layer(gbuffer.static_light, size, origin, tile.static_and_sun_light);
    swizzle_layer(gbuffer.glass, size, origin, tile.glass);
    swizzle_layer(gbuffer.normal, size, origin, tile.normal);
    const glm::vec4 reflected = swizzle_layer(gbuffer.sun_light, size, origin, tile.sun_light).high +
                                swizzle_layer(gbuffer.albedo, size, origin, tile.albedo).high;
    tile.has_surfaces = max_component(Vec3(reflected)) > 0 || reflected.a > 0;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(swizzle_tile_simd);

void swizzle_tile(const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin, GBufferTile& tile) {
    HWY_DYNAMIC_DISPATCH(swizzle_tile_simd)(gbuffer, size, origin, tile);
}

}  // namespace plume
#endif
