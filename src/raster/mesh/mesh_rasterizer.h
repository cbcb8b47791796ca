#pragma once

#include "splat/mesh/mesh_particles.h"
#include "stage/view.h"

namespace plume {

/// How far a level of detail may move a mesh particle's surface in the image.
inline constexpr float max_mesh_error_pixels = 0.3F;

/// The coarsest level of detail that is within `max_error` of the view's pixels.
const ParticleMesh::Level& level_in_view(const MeshInstance& instance, const View& view, float max_error);

/// A scanline rasterizer for mesh particles. Software GL would take several times as long over so many small triangles.
/// The image is cut into bands of rows, which may be drawn at once.
class MeshRasterizer {
public:
    static constexpr int band_height = 64;

    /// What each sample of a band shows: a visibility buffer (Burns and Hunt 2013).
    struct Samples {
        float* nearness;  ///< Linear in the image, and greater towards the eye. It is `nothing` where no solid is.
        uint32_t* instances = nullptr;  ///< These two may be null.
        uint32_t* triangles = nullptr;
    };
    /// From row to row of those, with room for a SIMD vector past the end.
    static size_t stride_of(Size size) { return size.width + max_lanes; }

    /// Sorts the instances into bands. A sample is at the centre of each of the view's pixels. `max_error` is in those
    /// pixels, and picks the levels of detail. `instances` must outlive it.
    MeshRasterizer(const View& view, std::span<const MeshInstance> instances, float max_error);

    size_t band_count() const { return bands_.size(); }

    void draw(size_t band, const Samples& samples) const;

    static constexpr float nothing = -1e30F;
    float depth_of(float nearness) const { return is_perspective_ ? 1 / nearness : -nearness; }
    const ParticleMesh::Level& level_of(uint32_t instance) const { return *levels_[instance]; }

    /// One band, and what is being drawn into it.
    struct Target {
        Samples samples;
        Size size;
        int top, bottom;
        uint32_t instance = 0, first_triangle = 0;
        bool is_closed = false;
    };

private:
    glm::vec3 project(const glm::vec3& point) const;
    /// The first that it may touch, and the one after the last.
    std::pair<size_t, size_t> bands_of(const MeshInstance& instance) const;
    void draw_instance(Target target) const;
    void draw_clipped(std::vector<glm::vec3> polygon, const Target& target) const;

    std::span<const MeshInstance> instances_;
    Size size_;
    Vec3 eye_;
    glm::mat3 to_view_;
    float focal_length_;
    float near_;
    bool is_perspective_;
    ScratchArray<const ParticleMesh::Level*> levels_;  ///< Only of the instances that are in a band.
    std::vector<ScratchArray<uint32_t>> bands_;
};

}  // namespace plume
