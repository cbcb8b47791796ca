#pragma once

#include "raster/mesh/mesh_shadow.h"
#include "raster/mesh/prop_shadow.h"
#include "render/light/pooled_shadow_maps.h"
#include "render/world/gbuffer.h"
#include "render/world/sample_buffers.h"
#include "render/world/world_scene.h"

namespace plume {

/// Draws mesh particles as instances, and merges them and their shadows into a copy of the world's G-buffer: the
/// counterpart of `CpuMeshes`.
class MeshPass {
public:
    MeshPass(const RenderScene& scene, const WorldScene& world);

    /// `world` is posed as in `behind`. It overwrites `samples`.
    void draw(const WorldFrame& frame, const WorldScene& world, const GBuffer& behind, const SampleBuffers& samples);
    const GBuffer& gbuffer() const { return merged_; }

    /// Meshes are known by their addresses, so call it before any is destroyed.
    void forget_meshes() { meshes_.clear(); }

private:
    /// The instances of one level of detail.
    struct Batch {
        const gl::Mesh& mesh;
        size_t count;
        bool is_closed;
        gl::Uniforms uniforms;
    };

    const gl::Mesh& mesh_of(const ParticleMesh::Level& level);
    /// Adds each batch's list of instances to `frame_data_`.
    std::vector<Batch> add_batches(std::span<const MeshInstance> instances, const View& view, float max_error);
    gl::Uniforms add_prop_shadow(const WorldFrame& frame);
    static void draw_batches(std::span<const Batch> batches, const gl::Framebuffer& target, const gl::Program& program,
                             const gl::Uniforms& uniforms, bool is_depth_only);

    Sun sun_;

    PropShadow prop_shadow_;
    gl::Program depth_program_, shade_program_, merge_program_;
    gl::Mesh fullscreen_ = gl::Mesh::fullscreen_triangle();
    std::map<const ParticleMesh::Level*, gl::Mesh> meshes_;
    gl::TexelPool frame_data_{gl::Format::rgba32ui};
    PooledShadowMaps prop_maps_;
    gl::Texture shadow_map_{{MeshShadowFit::max_side, MeshShadowFit::max_side}, gl::Format::depth32f};
    GBuffer merged_;
};

}  // namespace plume
