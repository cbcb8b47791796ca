#pragma once

#include "raster/tile.h"

namespace plume {

/// The depth that the G-buffer holds where there is only sky, in metres.
inline constexpr float sky_depth = 1e9F;

/// The G-buffer read back from GL, top row first. shaders/resolve.frag defines the channels. A layer that this frame's
/// splats and lighting do not read may be empty; `static_light` and `depths` never are.
struct CpuGBuffer {
    /// Pixels are loaded a microtile's width at a time, so each layer is padded past the end of the frame.
    static size_t padded_pixel_count(Size size) { return size.area() + microtile_size; }

    LargeArray<HalfPixel> static_light, sun_light, albedo, normal, glass;
    LargeArray<glm::vec4> depths;
};

/// Converts the tile at pixel `origin` from row-major order to the microtile layout of `TilePlanes`.
void swizzle_tile(const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin, GBufferTile& tile);

}  // namespace plume
