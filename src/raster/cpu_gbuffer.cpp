#include "raster/cpu_gbuffer.h"

#include <hwy/cache_control.h>
#include <cstring>

#include "core/math/vectors.h"

#define HWY_TARGET_INCLUDE "raster/cpu_gbuffer.cpp"
#include "raster/half_float-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The minimum and maximum of each channel.
struct ChannelRanges {
    glm::vec4 low{0};
    glm::vec4 high{0};
};

/// Copies one row of microtiles, with the pixels of each together. It repeats the edge pixels past the frame's border.
template <class Pixel>
HWY_INLINE void gather_microtiles(const Pixel* layer, Size size, glm::ivec2 origin, Pixel* microtiles) {
    for (int y = 0; y < microtile_size; ++y) {
        const Pixel* row = layer + static_cast<size_t>(std::min(origin.y + y, size.height - 1)) * size.width;
        Pixel* target = microtiles + microtile_size * y;
        for (int x = origin.x; x < origin.x + tile_width; x += microtile_size, target += microtile_pixels) {
            if (x + microtile_size <= size.width) {
                hwy::Prefetch(row + x +
                              (origin.y + 2 * microtile_size <= size.height ? microtile_size * size.width : 0));
                std::memcpy(target, row + x, microtile_size * sizeof(Pixel));
            } else {
                for (int within = 0; within < microtile_size; ++within)
                    target[within] = row[std::min(x + within, size.width - 1)];
            }
        }
    }
}

/// Copies one tile of a row-major layer into `channels` of the `planes`.
template <size_t channels, class Pixel, size_t plane_count>
HWY_INLINE ChannelRanges swizzle_layer(const ScratchArray<Pixel>& layer, Size size, glm::ivec2 origin,
                                       TilePlanes<plane_count>& planes, size_t first_plane = 0) {
    Floats low[channels], high[channels];
    for (size_t channel = 0; channel < channels; ++channel) {
        low[channel] = broadcast(std::numeric_limits<float>::max());
        high[channel] = broadcast(std::numeric_limits<float>::lowest());
    }
    for (int top = 0; top < tile_height; top += microtile_size) {
        alignas(64) Pixel microtiles[tile_width * microtile_size];
        gather_microtiles(layer.data(), size, {origin.x, origin.y + top}, microtiles);
        float* row = &planes.values[planes.index_of(0, top) + first_plane * microtile_pixels];
        for (size_t index = 0; index < std::size(microtiles); index += lanes) {
            const Floats4 pixels = load_pixels(microtiles + index);
            const Floats values[4]{pixels.x, pixels.y, pixels.z, pixels.w};
            float* first = row + index / microtile_pixels * planes.microtile_floats + index % microtile_pixels;
#pragma GCC unroll 4
            for (size_t channel = 0; channel < channels; ++channel) {
                hn::Store(values[channel], float_tag, first + channel * microtile_pixels);
                low[channel] = hn::Min(low[channel], values[channel]);
                high[channel] = hn::Max(high[channel], values[channel]);
            }
        }
    }
    ChannelRanges ranges;
#pragma GCC unroll 4
    for (int channel = 0; channel < static_cast<int>(channels); ++channel) {
        ranges.low[channel] = hn::GetLane(hn::MinOfLanes(float_tag, low[channel]));
        ranges.high[channel] = hn::GetLane(hn::MaxOfLanes(float_tag, high[channel]));
    }
    return ranges;
}

/// Returns whether any value is above 0.
template <class Pixel, size_t channels>
HWY_INLINE bool swizzle_optional(const ScratchArray<Pixel>& layer, Size size, glm::ivec2 origin,
                                 TilePlanes<channels>& planes) {
    if (layer.empty()) {
        planes.values.fill(0);
        return false;
    }
    return glm::any(glm::greaterThan(swizzle_layer<channels>(layer, size, origin, planes).high, glm::vec4(0)));
}

void swizzle_tile_simd(const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin, GBufferTile& tile) {
    const ChannelRanges depths = swizzle_layer<3>(gbuffer.depths, size, origin, tile.depths);
    tile.nearest_solid = depths.low[0];
    tile.farthest_solid = depths.high[1];
    swizzle_layer<4>(gbuffer.static_light, size, origin, tile.static_and_sun_light);
    tile.nearest_glass = std::numeric_limits<float>::infinity();
    if (!gbuffer.glass.empty()) {
        swizzle_layer<4>(gbuffer.glass, size, origin, tile.glass);
        tile.nearest_glass = swizzle_layer<1>(gbuffer.glass_depths, size, origin, tile.depths, 3).low[0];
    } else {
        for (size_t first = 3 * microtile_pixels; first < tile.depths.values.size();
             first += tile.depths.microtile_floats)
            std::fill_n(&tile.depths.values[first], microtile_pixels, sky_depth);
    }

    tile.has_surfaces = !gbuffer.is_lit && tile.nearest_solid < sky_depth;
    if (!tile.has_surfaces) return;
    const bool is_sunlit = swizzle_optional(gbuffer.sun_light, size, origin, tile.sun_light);
    tile.has_surfaces = swizzle_optional(gbuffer.albedo, size, origin, tile.albedo) || is_sunlit;
    if (tile.has_surfaces) swizzle_optional(gbuffer.normal, size, origin, tile.normal);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(swizzle_tile_simd);

CpuGBuffer CpuGBuffer::copy() const {
    return {parallel_copy(static_light), parallel_copy(sun_light), parallel_copy(albedo),       parallel_copy(normal),
            parallel_copy(depths),       parallel_copy(glass),     parallel_copy(glass_depths), is_lit};
}

void swizzle_tile(const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin, GBufferTile& tile) {
    HWY_DYNAMIC_DISPATCH(swizzle_tile_simd)(gbuffer, size, origin, tile);
}

}  // namespace plume
#endif
