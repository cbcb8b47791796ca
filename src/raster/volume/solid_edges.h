/// A pixel on a solid's edge holds one colour, the mean of the solid and what lies beyond it. A volume between the two
/// should hide only the second, or the sky would outline a solid that stands before thick smoke. So such a pixel takes
/// some of its colour from the neighbour that the solid covers best. shaders/composite.glsl does the same.

#pragma once

#include <span>
#include <vector>

#include "raster/cpu_gbuffer.h"

namespace plume {

/// A pixel is left as it is unless the nearer solid has this much more transmittance than what is beyond.
inline constexpr float min_edge_share = 0.002F;

/// A pixel of a tile where a volume lies between the nearest and the furthest solid.
struct EdgePixel {
    uint8_t x, y;
    /// Of the light that gets through the volumes, the part that can only be the nearer solid's.
    float share;
};

/// Mixes the `edges` of `tile`, the one at `origin`, towards their neighbours, and sets `transparency_gain`
/// to the factor by which that changes each pixel's transparency.
void mix_edges(std::span<const EdgePixel> edges, const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin,
               GBufferTile& tile, TilePlanes<1>& transparency_gain);

}  // namespace plume
