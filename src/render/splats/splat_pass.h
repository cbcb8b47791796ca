#pragma once

#include <memory>

#include "gl/texture.h"
#include "splat/atlas/texture_atlas.h"

namespace plume {

struct RenderScene;
struct GBuffer;
struct DynamicLighting;

/// Lights the G-buffer with a frame's fires and smoke shadow, and blends the frame's splats over it.
class SplatPass {
public:
    virtual ~SplatPass() = default;

    /// Call it whenever the G-buffer has been redrawn. The G-buffer must stay alive.
    virtual void set_gbuffer(const GBuffer& gbuffer) = 0;
    /// Returns the frame's exposed radiance in half floats, with the splats' transmittance in alpha.
    virtual const gl::Texture& draw(const Splats& splats, const DynamicLighting& light) = 0;
};

/// Downloads the G-buffer, runs the CPU's `TileRasterizer`, and uploads the result.
std::unique_ptr<SplatPass> make_cpu_splat_pass(const RenderScene& scene, const TextureAtlas& atlas);
/// Draws instanced quads, then runs a `CompositePass`.
std::unique_ptr<SplatPass> make_gl_splat_pass(const RenderScene& scene, const TextureAtlas& atlas);

}  // namespace plume
