#pragma once

#include <deque>
#include "render/world/shadow_maps.h"
#include "render/world/snow_buffers.h"
#include "render/world/world_frame.h"
#include "stage/render_scene.h"

namespace plume {

/// A batch, and how it is drawn.
struct SurfaceDraw {
    const WorldGeometry::DrawBatch& batch;
    gl::DepthBias depth_bias = {};
    bool depth_clamp = false;
};

/// What both back ends draw the world from: its geometry, snow, shadow maps and textures, posed for one frame, and the
/// uniforms of shaders/world.glsl.
class WorldScene {
public:
    WorldScene(const RenderScene& scene, ShadowMapFactory make_maps);
    WorldScene(const WorldScene&) = delete;
    WorldScene& operator=(const WorldScene&) = delete;
    ~WorldScene() = default;

    /// Null means no snow.
    void set_snow(const SnowCover* cover);
    /// Returns false if all looks as it did after the last call.
    bool pose(const View& view, double time);

    const WorldGeometry& geometry() const { return geometry_; }
    bool has_glass() const { return geometry_.has(WorldGeometry::SurfaceKind::glass); }
    /// Whether anything moves across the image while the shutter is open.
    bool has_motion_blur(const WorldFrame& frame) const;

    /// The rest is of the last pose. Glass comes last; before it, what is likely to be nearest comes first.
    std::vector<SurfaceDraw> draws() const;
    /// The radius of the empty space around the eye.
    double clearance() const { return clearance_; }
    const gl::Uniforms& uniforms() const { return uniforms_; }
    gl::Uniforms sample_uniforms(int sample) const {
        return shadows_ ? shadows_->sample_uniforms(sample) : gl::Uniforms{};
    }

    /// The shaders' `bool` uniforms: for the whole world, and for one batch.
    const gl::Uniforms& features() const { return features_; }
    gl::Uniforms features_of(const WorldGeometry::DrawBatch& batch) const;

private:
    World world_;  ///< Without what the matte hides.
    std::optional<Matte> matte_;
    WorldGeometry geometry_;
    std::optional<ShadowMaps> shadows_;
    std::optional<SnowBuffers> snow_;
    std::deque<gl::Texture> textures_;
    gl::Uniforms features_, scene_uniforms_;

    std::optional<View> view_;
    double time_ = 0;
    bool has_new_snow_ = false;
    double clearance_ = 0;
    std::optional<gl::Texture> lamps_;
    gl::Uniforms uniforms_;
};

}  // namespace plume
