#pragma once

#include <memory>

#include "raster/mesh/mesh_layer.h"
#include "render/world/sample_buffers.h"
#include "render/world/shadow_maps.h"
#include "render/world/sky_pass.h"
#include "render/world/snow_buffers.h"
#include "render/world/world_blur.h"
#include "splat/light/dynamic_lighting.h"

namespace plume {

struct SolidLayers;

/// Draws the sky, the ground, the props, the snow and the mesh particles into the G-buffer. Each sample jitters both
/// its position in the pixel and its points on the lights, which antialiases edges and softens shadows at once.
class WorldPass {
public:
    explicit WorldPass(const RenderScene& scene);
    ~WorldPass();
    WorldPass(const WorldPass&) = delete;
    WorldPass& operator=(const WorldPass&) = delete;

    /// Null means no snow.
    void set_snow(const SnowCover* cover);
    /// Returns false, without drawing, if the G-buffer is up to date. A world that changes, or whose scene has a
    /// moving camera, is never supersampled.
    bool draw(const WorldFrame& frame);

    /// With motion blur and depth of field, except in a draft.
    const GBuffer& gbuffer() const { return is_blurred_ ? blur_->gbuffer() : sharp(); }
    /// The same in the CPU's memory, until the next `draw`.
    const CpuGBuffer& read_gbuffer();
    /// Of the frame that was last drawn.
    SolidLayers read_solids(const WorldFrame& frame, const SolidQuery& query);

private:
    struct Programs;
    /// The world's G-buffer with the mesh particles in it, which are drawn on the CPU.
    struct Meshes {
        explicit Meshes(const RenderScene& scene) : layer(scene), textures(scene.size) {}

        MeshLayer layer;
        CpuGBuffer world, merged;
        GBuffer textures;
    };

    /// All that the G-buffer depends on, besides the snow.
    struct CacheKey {
        View view;
        double time;
        GBufferConfig config;

        bool operator==(const CacheKey&) const = default;
    };
    /// The state that all draw calls of one pass over the geometry share.
    struct DrawState {
        const gl::Framebuffer& target;
        const gl::Uniforms& uniforms;
        gl::BlendMode blend;
        gl::DepthMode depth;
    };

    GBufferConfig choose_config(WorldQuality max_quality, const DynamicLighting& light) const;
    gl::Uniforms quad_shadow_uniforms() const;
    const Programs& get_programs(const GBufferConfig& config);
    void draw_solids(const DrawState& state, const View& view, const Programs* programs) const;
    void draw_glass(const DrawState& state, const gl::Program& program) const;
    void draw_samples(const View& view, const Programs& programs, const gl::Uniforms& uniforms) const;
    void draw_gbuffer(const View& view, const GBufferConfig& config, const Lights& lights);
    bool draw_sharp(const WorldFrame& frame);
    WorldBlur& blur();
    void draw_meshes(const WorldFrame& frame, bool is_world_new);
    const GBuffer& sharp() const { return meshes_ ? meshes_->textures : gbuffer_; }

    World world_;  ///< Without what the matte hides.
    std::optional<Matte> matte_;
    int light_samples_;
    WorldGeometry geometry_;
    std::optional<ShadowMaps> shadows_;
    std::optional<double> shadows_time_;
    std::optional<SnowBuffers> snow_;
    std::optional<gl::Texture> ground_texture_, reflections_;
    gl::Uniforms scene_uniforms_;
    std::optional<SkyPass> sky_;  ///< None with a matte.
    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
    std::optional<gl::Program> glass_program_;
    std::vector<Programs> programs_;  ///< Each is compiled when it is first needed.
    std::optional<SampleBuffers> samples_;
    GBuffer gbuffer_;
    std::optional<Meshes> meshes_;
    CpuGBuffer downloaded_;
    std::optional<WorldBlur> blur_;
    bool is_blurred_ = false;
    std::optional<CacheKey> cached_for_;
};

/// Null if only the background lies behind the splats.
std::unique_ptr<WorldPass> make_world_pass(const RenderScene& scene);

}  // namespace plume
