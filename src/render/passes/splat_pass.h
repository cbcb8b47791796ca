#pragma once

#include <memory>

#include "gl/texture.h"
#include "splat/atlas.h"

namespace plume {

struct Staging;
struct WorldLayers;
struct WorldLight;

/// Lays a frame's splats over the world, which takes the light of its fires and the shadow of its smoke.
class SplatPass {
public:
    virtual ~SplatPass() = default;

    /// Call it whenever the world has been drawn anew. The layers must stay alive.
    virtual void set_world(const WorldLayers& world) = 0;
    /// The frame's exposed light in half floats, and in the alpha the share of the world that shows.
    virtual const gl::Texture& draw(const Splats& splats, const WorldLight& light) = 0;
};

/// The tile splatter, and an upload.
std::unique_ptr<SplatPass> make_tile_pass(const Staging& staging, const Atlas& atlas);
/// Instanced quads.
std::unique_ptr<SplatPass> make_quad_pass(const Staging& staging, const Atlas& atlas);

}  // namespace plume
