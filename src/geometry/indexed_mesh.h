#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

namespace plume {

/// Triangles that share their vertices, in single precision, ready to upload for drawing.
struct IndexedMesh {
    struct Vertex {
        glm::vec3 position;
        glm::vec3 normal;
    };
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;  ///< Three for each triangle.
};

/// Moves each of the first `movable_count` vertices halfway to the centroid of its neighbours.
void laplacian_smooth(size_t movable_count, IndexedMesh& mesh);
/// Gives each vertex the area-weighted mean of its triangles' normals. The normals must be zero before.
void compute_normals(IndexedMesh& mesh);

}  // namespace plume
