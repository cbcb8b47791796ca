#pragma once

#include <memory>

#include "gl/texture.h"
#include "splat/atlas.h"

namespace plume {

struct WorldLayers;

/// Lays a frame's splats into a layer: their light, and in the alpha the share of the world that still shows.
class SplatPass {
public:
    virtual ~SplatPass() = default;

    /// Call it whenever the world has been drawn anew. The layers must stay alive.
    virtual void set_world(const WorldLayers& world) = 0;
    virtual const gl::Texture& draw(const Splats& splats) = 0;
};

/// The tile splatter, and an upload.
std::unique_ptr<SplatPass> make_tile_pass(Size size, const Atlas& atlas);
/// Instanced quads.
std::unique_ptr<SplatPass> make_quad_pass(Size size, const Atlas& atlas, bool has_world);

}  // namespace plume
