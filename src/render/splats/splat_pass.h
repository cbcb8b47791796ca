#pragma once

#include "gl/framebuffer.h"
#include "gl/program.h"
#include "render/light/pooled_grid.h"
#include "splat/atlas/texture_atlas.h"
#include "stage/render_scene.h"

namespace plume {

class VolumeFrame;
struct Splats;

/// Blends a frame's splats and volumes in GL, front to back.
class SplatPass {
public:
    struct Result {
        const gl::Texture& blended;  ///< Premultiplied radiance, with the transmittance in alpha.
        /// The outputs of shaders/volume.glsl, for `CompositePass`. Null if there is no volume.
        const gl::Texture* ray_colors = nullptr;
        const gl::Texture* ray_transmittances = nullptr;
    };

    virtual ~SplatPass() = default;

    /// Before the world is drawn. Returns the smoke's shadow on it, if the device has made that.
    virtual std::optional<PooledShadow> begin(const Splats& /*splats*/, const VolumeFrame& /*volumes*/) {
        return std::nullopt;
    }

    /// `gbuffer_uniforms` binds the textures of the `GBuffer`, and is empty if there is no world.
    virtual Result draw(const Splats& splats, const VolumeFrame& volumes, const gl::Uniforms& gbuffer_uniforms) = 0;
};

/// Instanced quads, for OpenGL 3.3. The splats must be sorted.
std::unique_ptr<SplatPass> make_quad_pass(const RenderScene& scene, const TextureAtlas& atlas);
/// Compute shaders, which light the volumes, make the splats, sort them, bin them and draw them in tiles.
std::unique_ptr<SplatPass> make_tile_pass(const RenderScene& scene, const TextureAtlas& atlas);

}  // namespace plume
