#pragma once

#include <optional>
#include <vector>

#include "geometry/bvh.h"
#include "geometry/triangle.h"

namespace plume::air {

/// Triangles in a BVH, for closest-point and segment queries. Their winding does not matter.
class TriangleSet {
public:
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
