#pragma once

#include "core/image/rect.h"
#include "core/large_array.h"
#include "render/world/world_scene.h"

namespace plume {

/// A frame's triangles in world space, numbered, and culled against the view.
class VisibleTriangles {
public:
    /// The ids that are no triangle of a mesh.
    static constexpr uint32_t nothing = 0, ground = 1;

    /// One prop.
    struct Mesh {
        const SurfaceDraw* draw;
        const WorldGeometry::Part* part;
        std::span<const WorldVertex> vertices;
        uint32_t first_id;
    };
    struct Triangle {
        uint32_t id;
        int16_t left, top, right, bottom;
    };
    /// Those that passed the culling, out of a stretch of one mesh.
    struct Run {
        uint32_t mesh;
        uint32_t first, end;
        std::vector<Triangle> triangles;
        Rect area;
    };

    /// The ground is not rasterized if the eye looks down on it: every ray that meets nothing above it is traced to it.
    void cull(std::vector<SurfaceDraw> draws, const View& view);

    const View& view() const { return *view_; }
    std::span<const SurfaceDraw> draws() const { return draws_; }
    std::span<const Run> runs() const { return runs_; }
    std::span<const Mesh> meshes() const { return meshes_; }
    /// The height of the ground, if it is traced.
    std::optional<double> traced_ground() const { return traced_ground_; }
    /// The height above the eye, below which nothing shows. A surface that lies on a traced ground does.
    float floor() const { return floor_; }

    /// These are for the id of a triangle that passed, and for a traced `ground`, which has three points of its plane.
    const Mesh& mesh_of(uint32_t id) const { return meshes_[mesh_indices_[id]]; }
    std::array<const WorldVertex*, 3> corners_of(uint32_t id) const {
        const Mesh& mesh = mesh_of(id);
        const uint32_t* indices = &mesh.part->triangles.indices[3 * size_t{id - mesh.first_id}];
        return {&mesh.vertices[indices[0]], &mesh.vertices[indices[1]], &mesh.vertices[indices[2]]};
    }
    /// By id, `nothing` included. Equal only for triangles of one smooth surface.
    const uint32_t* smoothing_groups() const { return smoothing_groups_.data(); }

private:
    void pose_meshes();
    void cull_run(Run& run);

    std::optional<View> view_;
    std::vector<SurfaceDraw> draws_;
    std::vector<Mesh> meshes_;
    std::vector<std::vector<WorldVertex>> posed_;  ///< For each mesh. Empty if it is in world space already.
    std::vector<Run> runs_;
    std::optional<double> traced_ground_;
    float floor_ = 0;
    LargeArray<uint32_t> mesh_indices_, smoothing_groups_;
};

}  // namespace plume
