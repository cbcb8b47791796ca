#pragma once

#include "render/cpu/cpu_meshes.h"
#include "render/cpu/visibility_buffer.h"

namespace plume {

struct SolidLayers;

/// Draws the world into a G-buffer in main memory: the counterpart of `WorldPass`. GL rasterizes only triangle ids
/// (visibility_buffer.h). The shaders of the GL back end then run as SIMD code (world_shading.h), compiled from the
/// same GLSL (glsl-inl.h).
class CpuWorld {
public:
    explicit CpuWorld(const RenderScene& scene);

    /// Null means no snow.
    void set_snow(const SnowCover* cover) { scene_.set_snow(cover); }
    /// Returns false, without drawing, if the G-buffer is up to date.
    bool draw(const WorldFrame& frame);
    /// With motion blur and depth of field.
    const CpuGBuffer& gbuffer() const { return gbuffer_; }
    /// Frees the G-buffer if it serves only the frame that was last drawn, and returns whether it did.
    bool release_if_spent();
    /// Of the frame that was last drawn.
    SolidLayers read_solids(const WorldFrame& frame, const SolidQuery& query);

private:
    void draw_sharp(const WorldFrame& frame, CpuGBuffer& gbuffer);

    WorldScene scene_;
    VisibleTriangles triangles_;
    VisibilityBuffer visibility_;
    std::optional<CpuMeshes> meshes_;

    /// Mesh particles and blurs change it in place, since a copy would double the memory of a large frame.
    CpuGBuffer gbuffer_;
    bool has_world_alone_ = false;
};

}  // namespace plume
