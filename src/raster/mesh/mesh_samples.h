#pragma once

#include "raster/cpu_gbuffer.h"
#include "raster/mesh/mesh_rasterizer.h"

namespace plume {

/// Turns a visibility buffer of 2 × 2 samples in each pixel into the points that must be shaded, a row at a time.
/// Successive samples of a pixel that show the same triangle share one.
class MeshSampler {
public:
    /// The inputs of shaders/mesh.glsl, with an item for each point and room for a SIMD vector after them.
    struct Points {
        size_t count = 0;
        std::vector<uint32_t> columns;
        std::vector<glm::vec4> positions_and_thinness, normals_and_weights, albedos_and_gloss, emissions_and_metal,
            panes;
    };

    /// All must outlive it. `gbuffer` has the world alone, in the rows that are yet to be sampled.
    MeshSampler(std::span<const MeshInstance> instances, const View& view, const CpuGBuffer& gbuffer);

    /// Bands are of this many rows of pixels, and each thread may work on one.
    static constexpr int band_height = MeshRasterizer::band_height / 2;
    size_t band_count() const { return rasterizer_.band_count(); }
    /// Rasterizes a band into this thread's buffers.
    MeshRasterizer::Samples draw_band(size_t band) const;
    /// Also sets each pixel's coverage, its sum of depths, and its nearest and furthest depths, as in `MeshSums`.
    void sample_row(const MeshRasterizer::Samples& band, int y, Points& points, std::span<glm::vec4> depth_sums) const;

private:
    void add_point(uint32_t instance_index, uint32_t triangle, const glm::vec2& position, float depth,
                   Points& points) const;

    std::span<const MeshInstance> instances_;
    const View& view_;
    const CpuGBuffer& gbuffer_;
    MeshRasterizer rasterizer_;
    size_t stride_;
    glm::vec3 eye_, right_, down_, forward_;
};

}  // namespace plume
