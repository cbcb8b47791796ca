#pragma once

#include "gl/draw.h"
#include "render/volume/volume_pass.h"
#include "splat/atlas/texture_atlas.h"
#include "splat/splat.h"
#include "stage/render_scene.h"

namespace plume {

/// Rasterizes splats in GL, as instanced quads that are blended front to back, among the volumes.
class SplatPass {
public:
    SplatPass(const RenderScene& scene, const TextureAtlas& atlas);
    SplatPass(const SplatPass&) = delete;
    SplatPass& operator=(const SplatPass&) = delete;
    ~SplatPass() = default;

    /// Returns the premultiplied radiance, with the transmittance in alpha. `gbuffer_uniforms` binds the
    /// textures of the `GBuffer`, and is empty if there is no world.
    const gl::Texture& draw(const Splats& splats, const VolumeFrame& volumes, const gl::Uniforms& gbuffer_uniforms);
    /// What `CompositePass` needs to know of the volumes in the last `draw`.
    const gl::Uniforms& volume_uniforms() const { return volume_uniforms_; }

private:
    /// The inputs of shaders/splat.vert.
    struct QuadInstance {
        std::array<std::byte, sizeof(Splat)> splat;
        PixelBox box;
    };

    void draw_rows(const Splats& splats, std::span<const uint32_t> rows, const gl::Program& program,
                   const gl::Uniforms& uniforms);
    void gather(const Splats& splats, std::span<const uint32_t> rows);

    gl::RenderTarget accumulation_;
    gl::Program program_;
    gl::Mesh mesh_;
    std::optional<gl::Texture> atlas_;
    gl::Uniforms scene_uniforms_;
    std::vector<QuadInstance> quads_;
    gl::Uniforms volume_uniforms_;
    bool has_world_;
    // Made for the first frame that has a volume.
    std::optional<VolumePass> volume_pass_;
    std::optional<gl::Program> behind_volumes_program_;
};

}  // namespace plume
