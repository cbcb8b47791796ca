#pragma once

#include <array>
#include <span>

#include "core/image/image.h"
#include "splat/splat.h"

namespace plume {

class TileMarcher;
struct DynamicLighting;

/// Four channels of a tile take 32 KiB, so it stays in the L1 cache while its splats are blended.
inline constexpr int tile_width = 64;
inline constexpr int tile_height = 32;
inline constexpr int microtile_size = 4;
inline constexpr size_t microtile_pixels = 16;

/// Four half floats. In a frame they are red, green, blue, and the splats' transmittance.
using HalfPixel = std::array<uint16_t, 4>;
inline constexpr float max_half_float = 65504;

/// Per-pixel floats of a tile, stored in microtiles of 4 × 4 pixels, each with one channel after another. A small splat
/// touches fewer microtiles than it would rows, and every vector is aligned.
template <size_t channels>
struct alignas(64) TilePlanes {
    static constexpr size_t microtile_floats = channels * microtile_pixels;
    std::array<float, channels * tile_width * tile_height> values;

    /// The index in `values` of the pixel's first channel.
    static size_t index_of(size_t x, size_t y) {
        return (y / 4 * (tile_width / 4) + x / 4) * microtile_floats + y % 4 * 4 + x % 4;
    }
    const float* microtile(size_t index) const { return values.data() + index * microtile_floats; }
};

/// The blended splats' red, green and blue, and their transmittance: the fraction of the background that still shows.
using ColorTile = TilePlanes<4>;

/// The light and transmittance of the volumes in front of some depth, as a mix of those at two others.
struct VolumeCover {
    const ColorTile* nearer = nullptr;
    const ColorTile* further = nullptr;
    float fraction = 0;
};

/// One tile of the G-buffer, with depth bounds for culling. shaders/resolve.glsl defines the channels.
struct GBufferTile {
    TilePlanes<4> depths, glass;
    /// The light before fire and smoke shadows, including the sun's, and with a matte the world's transparency.
    TilePlanes<4> static_and_sun_light;
    TilePlanes<4> sun_light;  ///< And the share of that transparency which a catcher loses in full shadow.
    TilePlanes<3> albedo, normal;
    float nearest_solid;
    float farthest_solid;
    float nearest_glass;
    bool has_surfaces;  ///< If false, as where there is only sky, the last three planes are not filled.

    bool needs_relighting(const DynamicLighting& lighting) const;
};

/// A splat in a tile's bin, with its pixel box clipped to the tile and relative to it.
struct TileEntry {
    uint32_t row;
    uint8_t left, top, right, bottom;
};

/// The inputs for rasterizing the tile whose top left pixel is (`left`, `top`).
struct TileJob {
    int left;
    int top;
    std::span<const TileEntry> entries;  ///< Front to back.
    const Splat* splats;
    const uint32_t* atlas;
    const GBufferTile* gbuffer;      ///< Null if the world is empty.
    TileMarcher* volumes = nullptr;  ///< At its start. Null if the tile sees no volume.
};

/// Clears `target` and blends the tile's splats into it, front to back, each behind the volumes in front of it.
void rasterize_tile(const TileJob& job, ColorTile& target);
/// Blends `layer` behind what `target` holds.
void blend_under(const ColorTile& layer, ColorTile& target);

}  // namespace plume
