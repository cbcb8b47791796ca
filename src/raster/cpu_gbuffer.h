#pragma once

#include "core/scratch_array.h"
#include "raster/packed_pixels.h"
#include "raster/tile.h"

namespace plume {

/// The depth that the G-buffer holds where there is only sky, in metres.
inline constexpr float sky_depth = 1e9F;

/// The G-buffer in main memory, top row first. shaders/resolve.glsl defines the channels. A layer may be empty, which
/// stands for zeros; `static_light` and `depths` never are.
struct CpuGBuffer {
    ScratchArray<HalfPixel> static_light, sun_light;
    ScratchArray<Rgb9e5> albedo;
    ScratchArray<PackedNormal> normal;
    ScratchArray<PackedDepths> depths;
    ScratchArray<HalfPixel> glass;
    ScratchArray<float> glass_depths;  ///< Empty if `glass` is.
    /// `static_light` has the frame's firelight and smoke shadow already, and the three layers after it are empty.
    bool is_lit = false;

    /// On all threads.
    CpuGBuffer copy() const;
};

/// Converts the tile at pixel `origin` from row-major order to the microtile layout of `TilePlanes`.
void swizzle_tile(const CpuGBuffer& gbuffer, Size size, glm::ivec2 origin, GBufferTile& tile);

}  // namespace plume
