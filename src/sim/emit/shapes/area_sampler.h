#pragma once

#include <algorithm>
#include <vector>

#include "geometry/triangle_mesh.h"

namespace plume {

/// Spreads points uniformly over a mesh, by binary search of its triangles' cumulative areas.
class AreaSampler {
public:
    struct Point {
        size_t triangle;
        Vec3 weights;  ///< Barycentric.
    };

    /// `mesh` must have a triangle.
    explicit AreaSampler(const TriangleMesh& mesh) {
        double area = 0;
        for (size_t index = 0; index < mesh.triangles.size(); ++index)
            areas_.push_back(area += glm::length(area_vector(mesh.triangle(index))));
    }

    /// From three uniform numbers.
    Point at(const Vec3& random) const {
        const auto picked = std::upper_bound(areas_.begin(), areas_.end() - 1, random.z * areas_.back());
        // Cutting the unit interval at two uniform points gives uniform barycentric coordinates.
        const double low = std::min(random.x, random.y);
        const double high = std::max(random.x, random.y);
        return {static_cast<size_t>(picked - areas_.begin()), {low, high - low, 1 - high}};
    }

private:
    std::vector<double> areas_;
};

}  // namespace plume
