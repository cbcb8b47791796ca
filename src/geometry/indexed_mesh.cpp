#include "geometry/indexed_mesh.h"

#include <glm/vec4.hpp>

#include "core/math/vectors.h"

namespace plume {

void laplacian_smooth(size_t movable_count, IndexedMesh& mesh) {
    std::vector<glm::vec4> sums(mesh.vertices.size());
    for (size_t index = 0; index < mesh.indices.size(); ++index) {
        const uint32_t next = mesh.indices[index / 3 * 3 + (index + 1) % 3];
        sums[mesh.indices[index]] += glm::vec4(mesh.vertices[next].position, 1);
    }
    for (size_t vertex = 0; vertex < movable_count; ++vertex) {
        glm::vec3& position = mesh.vertices[vertex].position;
        if (sums[vertex].w > 0) position = glm::mix(position, glm::vec3(sums[vertex]) / sums[vertex].w, 0.5F);
    }
}

void compute_normals(IndexedMesh& mesh) {
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto vertex = [&](size_t index) -> IndexedMesh::Vertex& {
            return mesh.vertices[mesh.indices[first + index]];
        };
        const glm::vec3 area =
            glm::cross(vertex(1).position - vertex(0).position, vertex(2).position - vertex(0).position);
        for (size_t index = 0; index < 3; ++index) vertex(index).normal += area;
    }
    for (IndexedMesh::Vertex& vertex : mesh.vertices) vertex.normal = normalize_or(vertex.normal, {0, 1, 0});
}

}  // namespace plume
