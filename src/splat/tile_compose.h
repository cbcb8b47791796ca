#pragma once

#include "splat/tile.h"
#include "splat/world_light.h"

namespace plume {

/// Half floats: red, green, blue, and the share of the world that shows.
using HalfPixel = std::array<uint16_t, 4>;

struct Composition {
    const WorldLight& light;
    glm::vec3 background;
    Size size;
    HalfPixel* frame;
};

/// Lights the tile's part of the world, lays the canvas over it, and writes that part of the frame.
/// shaders/compose.frag does the same in GL.
void compose_tile(const Composition& composition, const TileJob& job, const Canvas& canvas);

}  // namespace plume
