#include "media/import/mesh_builder.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/errors.h"
#include "geometry/flat_polygon.h"

namespace plume {

std::vector<uint32_t> triangulate_strip(std::span<const uint32_t> strip) {
    std::vector<uint32_t> triangles;
    for (size_t i = 0; i + 2 < strip.size(); ++i) {
        triangles.insert(triangles.end(), {strip[i + i % 2], strip[i + 1 - i % 2], strip[i + 2]});
    }
    return triangles;
}

size_t MeshBuilder::PositionHash::operator()(const Vec3& position) const {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
        // Adding 0 turns -0 into 0, which compares equal to it.
        hash = (std::rotl(hash, 32) ^ std::bit_cast<uint64_t>(position[axis] + 0.0)) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

void MeshBuilder::set_vertices(std::vector<Vec3> vertices) {
    vertices_ = std::move(vertices);
    welded_.assign(vertices_.size(), not_welded);
}

void MeshBuilder::add_face(std::span<const uint32_t> indices) {
    // Triangulation takes quadratic time in a face's vertex count, or worse.
    constexpr size_t max_face_vertices = 4096;
    if (indices.size() < 3) return;
    if (indices.size() > max_face_vertices) {
        throw InputError(fmt::format("a face has {} corners, and the limit is {}", indices.size(), max_face_vertices));
    }
    for (const uint32_t index : indices) {
        if (index >= vertices_.size()) {
            throw InputError(fmt::format("a face names vertex {}, but there are only {}", index, vertices_.size()));
        }
        if (!std::isfinite(glm::dot(vertices_[index], vertices_[index]))) {
            throw InputError("a vertex is not a finite number");
        }
    }
    if (indices.size() == 3) return add_triangle(indices[0], indices[1], indices[2]);

    std::vector<Vec3> polygon;
    polygon.reserve(indices.size());
    for (const uint32_t index : indices) polygon.push_back(vertices_[index]);
    for (const auto& [a, b, c] : flat::triangulate(polygon)) add_triangle(indices[a], indices[b], indices[c]);
}

void MeshBuilder::add_polygon(std::vector<Vec3> vertices) {
    std::vector<uint32_t> indices(vertices.size());
    std::iota(indices.begin(), indices.end(), 0);
    set_vertices(std::move(vertices));
    add_face(indices);
}

TriangleMesh MeshBuilder::finish() {
    if (mesh_.triangles.empty()) throw InputError("it has no faces with any area");
    return std::move(mesh_);
}

void MeshBuilder::add_triangle(uint32_t a, uint32_t b, uint32_t c) {
    if (glm::cross(vertices_[b] - vertices_[a], vertices_[c] - vertices_[a]) == Vec3(0.0)) return;
    if (mesh_.triangles.size() == max_mesh_triangles) {
        throw InputError(fmt::format("it has more triangles than the limit of {}; decimate it", max_mesh_triangles));
    }
    mesh_.triangles.push_back({weld(a), weld(b), weld(c)});
}

uint32_t MeshBuilder::weld(uint32_t vertex) {
    if (welded_[vertex] == not_welded) {
        const auto [entry, is_new] = point_indices_.try_emplace(vertices_[vertex], mesh_.points.size());
        if (is_new) mesh_.points.push_back(vertices_[vertex] + 0.0);  // never -0
        welded_[vertex] = entry->second;
    }
    return welded_[vertex];
}

TriangleMesh build_mesh(PolygonList polygons) {
    if (polygons.sizes.empty()) throw InputError("it has no faces");
    MeshBuilder builder;
    builder.set_vertices(std::move(polygons.vertices));
    std::span<const uint32_t> remaining = polygons.indices;
    for (const uint32_t size : polygons.sizes) {
        builder.add_face(remaining.first(size));
        remaining = remaining.subspan(size);
    }
    return builder.finish();
}

}  // namespace plume
