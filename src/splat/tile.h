#pragma once

#include <array>
#include <span>

#include "core/image.h"
#include "splat/splat.h"

namespace plume {

/// Four channels of a tile take 32 KiB, so it stays in the first-level cache while its splats are laid.
inline constexpr int tile_width = 64;
inline constexpr int tile_height = 32;

/// Floats for each pixel of a tile, in blocks of 4 × 4 pixels, and within a block one channel after another.
/// A small splat touches fewer such blocks than it would rows, and every vector is aligned.
template <size_t channels>
struct alignas(64) TilePlanes {
    static constexpr size_t channel_stride = 16;
    std::array<float, channels * tile_width * tile_height> values;

    /// Of the pixel's first channel.
    static size_t index_of(size_t x, size_t y) {
        return (y / 4 * (tile_width / 4) + x / 4) * channels * channel_stride + y % 4 * 4 + x % 4;
    }
};

/// What the world puts in the way of splats in one tile. shaders/splat.frag says what the channels mean.
struct TileBackdrop {
    TilePlanes<4> depths;
    TilePlanes<4> glass;
    float nearest_solid;
    float furthest_solid;
    float nearest_glass;
};

struct TileJob {
    int left;
    int top;
    std::span<const uint32_t> rows;  ///< Front to back.
    const Splats& splats;
    const uint32_t* atlas;
    const TileBackdrop* backdrop;  ///< Null in an empty world.
};

/// Writes the tile's pixels of `layer`: the splats' light, and in the alpha the share of the world still seen.
void draw_tile(const TileJob& job, Size size, glm::vec4* layer);

}  // namespace plume
