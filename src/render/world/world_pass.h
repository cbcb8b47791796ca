#pragma once

#include "render/world/mesh_pass.h"
#include "render/world/sample_buffers.h"
#include "render/world/world_blur.h"
#include "render/world/world_scene.h"

namespace plume {

struct SolidLayers;

/// Draws the sky, the ground, the props, the snow and the mesh particles into the G-buffer, in GL. Each sample jitters
/// both its position in the pixel and its points on the lights, which antialiases edges and softens shadows at once.
class WorldPass {
public:
    explicit WorldPass(const RenderScene& scene);

    /// Null means no snow.
    void set_snow(const SnowCover* cover) { scene_.set_snow(cover); }
    /// Call it when the emitters are replaced.
    void forget_meshes() {
        if (meshes_) meshes_->forget_meshes();
    }
    /// Draws only what has changed. `lighting` is from `DeferredLighting`.
    void draw(const WorldFrame& frame, const gl::Uniforms& lighting);

    /// With motion blur and depth of field.
    const GBuffer& gbuffer() const { return is_blurred_ ? blur_->gbuffer() : sharp(); }
    /// Starts to copy those of the frame that was last drawn.
    std::future<SolidLayers> read_solids(const WorldFrame& frame, const SolidQuery& query);

private:
    const gl::Program& program_for(const WorldGeometry::DrawBatch& batch);
    void draw_sample(const View& view, int sample);

    WorldBlur& blur();
    const GBuffer& sharp() const { return has_meshes_ ? meshes_->gbuffer() : gbuffer_; }

    WorldScene scene_;
    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
    std::map<std::vector<int>, gl::Program> programs_;  ///< By their features. Each is compiled when first needed.
    gl::Program resolve_program_;
    SampleBuffers samples_;
    GBuffer gbuffer_;
    std::optional<MeshPass> meshes_;
    bool has_meshes_ = false;
    std::optional<WorldBlur> blur_;
    bool is_blurred_ = false;
};

}  // namespace plume
