#pragma once

#include <vector>

#include "geometry/shapes/surface_shape.h"
#include "sim/emit/shapes/shape.h"

namespace plume::preview {

/// A closed polyline, whose last point repeats the first. `normal` is a unit vector.
std::vector<Vec3> circle_points(const Vec3& center, const Vec3& normal, double radius, int segments);

/// The line segments that stand for a shape, in its local space.
struct Wireframe {
    std::vector<std::pair<Vec3, Vec3>> lines;
    Bounds bounds;

    void add_line(const Vec3& from, const Vec3& to);
    void add_polyline(std::span<const Vec3> points);
    void add_arrow(const Vec3& from, const Vec3& to);
    void add_circle(const Vec3& center, const Vec3& normal, double radius);
    void add_sphere(const Vec3& center, double radius);
    void add_box(const Bounds& box);
    /// Of a dense mesh, an evenly spaced subset.
    void add_faces(const Facets& faces);
    /// A patch of an infinite plane, about the point that is nearest to `focus`.
    void add_grid(const Plane& plane, const Vec3& focus, double half_extent);
    void add_shape(const Shape& shape);
};

}  // namespace plume::preview
