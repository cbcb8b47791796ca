#include "geometry/simplify.h"

#include <meshoptimizer.h>

#include <limits>

namespace plume {

TriangleMesh simplify(const TriangleMesh& mesh, double max_error) {
    constexpr size_t min_triangles = 32;
    if (mesh.triangles.size() <= min_triangles) return mesh;
    // Relative to one of the points, so that floats keep the detail of a mesh that lies far from its origin.
    std::vector<glm::vec3> positions;
    positions.reserve(mesh.points.size());
    for (const Vec3& point : mesh.points) positions.emplace_back(point - mesh.points.front());
    const float extent = meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(glm::vec3));
    if (extent <= 0) return mesh;

    std::vector<uint32_t> indices(3 * mesh.triangles.size());
    indices.resize(meshopt_simplify(indices.data(), mesh.triangles.front().data(), indices.size(), &positions[0].x,
                                    positions.size(), sizeof(glm::vec3), 3 * min_triangles,
                                    static_cast<float>(max_error / extent), 0, nullptr));
    if (indices.empty()) return mesh;

    constexpr uint32_t unused = std::numeric_limits<uint32_t>::max();
    std::vector<uint32_t> new_index(mesh.points.size(), unused);
    TriangleMesh result;
    result.triangles.resize(indices.size() / 3);
    for (size_t corner = 0; corner < indices.size(); ++corner) {
        uint32_t& index = new_index[indices[corner]];
        if (index == unused) {
            index = static_cast<uint32_t>(result.points.size());
            result.points.push_back(mesh.points[indices[corner]]);
        }
        result.triangles[corner / 3][corner % 3] = index;
    }
    return result;
}

}  // namespace plume
