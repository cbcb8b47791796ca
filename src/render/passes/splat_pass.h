#pragma once

#include <memory>

#include "gl/texture.h"
#include "splat/atlas.h"

namespace plume {

struct Staging;
struct WorldLayers;
struct WorldLight;

/// Lights the G-buffer with a frame's fires and smoke shadow, and blends the frame's splats over it.
class SplatPass {
public:
    virtual ~SplatPass() = default;

    /// Call it whenever the G-buffer has been redrawn. The G-buffer must stay alive.
    virtual void set_world(const WorldLayers& world) = 0;
    /// Returns the frame's exposed radiance in half floats, with the splats' transmittance in alpha.
    virtual const gl::Texture& draw(const Splats& splats, const WorldLight& light) = 0;
};

/// Downloads the G-buffer, runs the CPU's `TileRasterizer`, and uploads the result.
std::unique_ptr<SplatPass> make_tile_pass(const Staging& staging, const Atlas& atlas);
/// Draws instanced quads, then runs a `CompositePass`.
std::unique_ptr<SplatPass> make_quad_pass(const Staging& staging, const Atlas& atlas);

}  // namespace plume
