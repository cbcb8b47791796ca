#include "sim/emit/shapes/mesh.h"

#include <algorithm>

#include "geometry/triangle_mesh.h"

namespace plume {
namespace {

Facet triangle_of(const TriangleMesh& mesh, size_t index) {
    const auto& [a, b, c] = mesh.triangles[index];
    return Facet::triangle(mesh.points[a], mesh.points[b], mesh.points[c]);
}

}  // namespace

/// Picks triangles in proportion to their area, by binary search of the cumulative areas.
ShapeSampler MeshShape::make_sampler() const {
    std::vector<double> cumulative_area;
    double area = 0;
    for (size_t index = 0; index < file.mesh->triangles.size(); ++index) {
        cumulative_area.push_back(area += glm::length(triangle_of(*file.mesh, index).area_vector()));
    }
    return [mesh = file.mesh, scale = scale, areas = std::move(cumulative_area)](const Rng& rng, Column3& offsets,
                                                                                 Column3* normals) {
        Column3 samples;
        for (int dimension = 0; dimension < 3; ++dimension) (rng / dimension).uniform(samples[dimension]);
        offsets.set_uniform(false);
        for (size_t row = 0; row < rng.count; ++row) {
            const auto picked = std::upper_bound(areas.begin(), areas.end() - 1, samples[2][row] * areas.back());
            const Facet triangle = triangle_of(*mesh, static_cast<size_t>(picked - areas.begin()));
            // Cutting the unit interval at two uniform points gives uniform barycentric coordinates.
            const double low = std::min(samples[0][row], samples[1][row]);
            const double high = std::max(samples[0][row], samples[1][row]);
            const auto& corners = triangle.vertices;
            offsets.set(row, scale * (corners[0] * low + corners[1] * (high - low) + corners[2] * (1 - high)));
            if (normals != nullptr) normals->set(row, normalize_or(triangle.area_vector(), {0, 1, 0}));
        }
    };
}

}  // namespace plume
