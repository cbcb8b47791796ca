#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "geometry/triangle_mesh.h"

namespace plume {

inline constexpr size_t max_mesh_triangles = 1'000'000;

/// Turns the indexed polygons of any file format into a `TriangleMesh`: it triangulates them, drops degenerate
/// triangles and welds identical vertices. Its functions throw InputError with only the cause.
class MeshBuilder {
public:
    /// Sets the vertices that the following faces index. One that no face uses is neither checked nor kept.
    void set_vertices(std::vector<Vec3> vertices);
    /// Fewer than three indices make a point or a line, which is dropped.
    void add_face(std::span<const uint32_t> indices);
    TriangleMesh finish();

private:
    struct PositionHash {
        size_t operator()(const Vec3& position) const;
    };
    static constexpr uint32_t not_welded = UINT32_MAX;

    void add_triangle(uint32_t a, uint32_t b, uint32_t c);
    uint32_t weld(uint32_t vertex);

    TriangleMesh mesh_;
    std::unordered_map<Vec3, uint32_t, PositionHash> point_indices_;  ///< Into `mesh_.points`.
    std::vector<Vec3> vertices_;
    std::vector<uint32_t> welded_;  ///< For each of `vertices_`, its index in `mesh_.points`.
};

}  // namespace plume
