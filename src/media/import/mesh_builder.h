#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "geometry/triangle_mesh.h"

namespace plume {

inline constexpr size_t max_mesh_triangles = 1'000'000;
inline constexpr size_t max_model_triangles = 4'000'000;
inline constexpr size_t max_mesh_mebibytes = 512;

/// Coordinates are 32-bit floats in every format, so a model has the same bits as text and as binary.
inline double round_coordinate(double number) {
    return static_cast<float>(number);
}

/// Three indices for each triangle of a strip, all wound as the first is.
std::vector<uint32_t> triangulate_strip(std::span<const uint32_t> strip);

/// Turns the indexed polygons of any file format into a `TriangleMesh`: it triangulates them, drops degenerate
/// triangles and welds identical vertices. Its functions throw InputError with only the cause.
class MeshBuilder {
public:
    /// Sets the vertices that the following faces index. One that no face uses is neither checked nor kept.
    void set_vertices(std::vector<Vec3> vertices);
    /// Fewer than three indices make a point or a line, which is dropped.
    void add_face(std::span<const uint32_t> indices);
    /// A face with vertices of its own, which replace those that were set.
    void add_polygon(std::vector<Vec3> vertices);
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

/// A whole file's polygons, for formats in which a face may come before its vertices.
struct PolygonList {
    std::vector<Vec3> vertices;
    std::vector<uint32_t> indices;  ///< Of all polygons, one after another.
    std::vector<uint32_t> sizes;    ///< How many indices each polygon has.
};

TriangleMesh build_mesh(PolygonList polygons);

}  // namespace plume
