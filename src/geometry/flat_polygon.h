#pragma once

#include <array>
#include <vector>

#include "core/math/vectors.h"

/// Polygons in the 2D coordinates of their own plane, where lengths are fractions of the polygon's extent.
namespace plume::flat {

struct Vertex {
    size_t index;   ///< In the polygon's points.
    Vec2 position;  ///< In its plane.
};

/// A polygon projected onto its plane, counter-clockwise, without repeated points.
struct Outline {
    std::vector<Vertex> vertices;  ///< Empty if the points are collinear.
    Vec3 normal{0.0};
    double extent = 0;
};

Outline project_to_plane(const std::vector<Vec3>& points);

/// 1 if `point` is left of the line from `a` to `b`, -1 if it is right, and 0 if it is on it.
int orientation(const Vec2& a, const Vec2& b, const Vec2& point);

/// Triangles of indices into `points`, wound as they are. The polygon may be concave, and somewhat warped.
std::vector<std::array<size_t, 3>> triangulate(const std::vector<Vec3>& points);

}  // namespace plume::flat
