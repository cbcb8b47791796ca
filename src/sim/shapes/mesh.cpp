#include "sim/shapes/mesh.h"

#include <algorithm>

#include "core/triangle_mesh.h"

namespace plume {
namespace {

Facet triangle_of(const TriangleMesh& mesh, size_t index) {
    const auto& [a, b, c] = mesh.triangles[index];
    return Facet::triangle(mesh.points[a], mesh.points[b], mesh.points[c]);
}

}  // namespace

/// Picks triangles in proportion to their area, by binary search of the cumulative areas.
Scatter MeshShape::prepared() const {
    std::vector<double> area_so_far;
    double area = 0;
    for (size_t index = 0; index < file.mesh->triangles.size(); ++index) {
        area_so_far.push_back(area += glm::length(triangle_of(*file.mesh, index).area_vector()));
    }
    return [mesh = file.mesh, scale = scale, areas = std::move(area_so_far)](const Dice& dice, Columns& offsets,
                                                                             Columns* normals) {
        Columns shares;
        for (int draw = 0; draw < 3; ++draw) (dice / draw).roll(shares[draw]);
        offsets.set_uniform(false);
        for (size_t row = 0; row < dice.count; ++row) {
            const auto picked = std::upper_bound(areas.begin(), areas.end() - 1, shares[2][row] * areas.back());
            const Facet triangle = triangle_of(*mesh, static_cast<size_t>(picked - areas.begin()));
            // Cutting the unit interval at two uniform points gives uniform barycentric coordinates.
            const double low = std::min(shares[0][row], shares[1][row]);
            const double high = std::max(shares[0][row], shares[1][row]);
            const auto& corners = triangle.corners;
            offsets.set(row, scale * (corners[0] * low + corners[1] * (high - low) + corners[2] * (1 - high)));
            if (normals != nullptr) normals->set(row, unit_or(triangle.area_vector(), {0, 1, 0}));
        }
    };
}

}  // namespace plume
