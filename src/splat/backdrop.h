#pragma once

#include "splat/tile_compose.h"

namespace plume {

/// The G-buffer read back from GL, top row first. shaders/resolve.frag defines the channels. A layer that this frame's
/// splats and lighting do not read may be empty; `static_light` and `depths` never are.
struct Backdrop {
    /// Pixels are loaded a microtile's width at a time, so each layer is padded past the end of the frame.
    static size_t room_for(Size size) { return size.area() + block_side; }

    LargeArray<HalfPixel> steady, sunlit, albedo, normal, glass;
    LargeArray<glm::vec4> depths;
};

/// Converts the tile at pixel `origin` from row-major order to the microtile layout of `TilePlanes`.
void cut_tile(const Backdrop& backdrop, Size size, glm::ivec2 origin, TileBackdrop& tile);

}  // namespace plume
