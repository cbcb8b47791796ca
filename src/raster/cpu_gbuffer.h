#pragma once

#include "raster/tile.h"

namespace plume {

/// The depth that the G-buffer holds where there is only sky, in metres.
inline constexpr float sky_depth = 1e9F;

/// The G-buffer in main memory, top row first. shaders/resolve.glsl defines the channels. A layer may be empty, which
/// stands for zeros; `static_light` and `depths` never are.
struct CpuGBuffer {
    LargeArray<HalfPixel> static_light, sun_light, albedo, normal, glass;
    LargeArray<glm::vec4> depths;
    /// `static_light` has the frame's firelight and smoke shadow already, and the three layers after it mean nothing.
    bool is_lit = false;
};

/// Converts the tile at pixel `origin` from row-major order to the microtile layout of `TilePlanes`.
void swizzle_tile(const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin, GBufferTile& tile);

}  // namespace plume
