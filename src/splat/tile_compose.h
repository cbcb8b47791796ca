#pragma once

#include "splat/tile.h"
#include "splat/world_light.h"

namespace plume {

/// Half floats: red, green, blue, and the splats' transmittance.
using HalfPixel = std::array<uint16_t, 4>;

struct Composition {
    const WorldLight& light;
    glm::vec3 background;
    Size size;
    HalfPixel* frame;
};

/// Lights the tile's part of the G-buffer, composites the blended splats over it, and writes that part of the frame.
/// shaders/compose.frag is the GL counterpart.
void compose_tile(const Composition& composition, const TileJob& job, const Canvas& canvas);

}  // namespace plume
