#pragma once

#include <optional>
#include <vector>

#include "geometry/bvh.h"

namespace plume::air {

/// The point of the segment from `a` to `b` that is closest to `point`.
inline Vec3 closest_on_segment(const Vec3& a, const Vec3& b, const Vec3& point) {
    const Vec3 edge = b - a;
    return a + edge * std::clamp(glm::dot(point - a, edge) / std::max(glm::dot(edge, edge), 1e-300), 0.0, 1.0);
}

/// Triangles in a BVH, for closest-point and segment queries. Their winding does not matter.
class TriangleSet {
public:
    using Triangle = std::array<Vec3, 3>;

    /// `triangles` must not be empty.
    explicit TriangleSet(std::vector<Triangle> triangles);

    const Bounds& bounds() const { return bvh_.bounds(); }

    /// Nothing if no triangle is within `limit`. It may be up to `tolerance` further than the closest, which spares
    /// most of the triangles of a dense mesh.
    std::optional<Vec3> closest_point(const Vec3& point, double limit, double tolerance) const;
    /// Conservative: whether the bounding box of a triangle is within `distance`.
    bool may_be_within(const Vec3& point, double distance) const;
    bool intersects(const Vec3& from, const Vec3& to) const;
    /// Whether rays along all six axis directions hit. Unlike ray parity, this tolerates holes and self-intersections.
    bool encloses(const Vec3& point) const;

private:
    std::vector<Triangle> triangles_;
    Bvh bvh_;
};

}  // namespace plume::air
