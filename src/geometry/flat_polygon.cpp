#include "geometry/flat_polygon.h"

#include <algorithm>

namespace plume::flat {
namespace {

constexpr double area_epsilon = 1e-13;

/// Twice the signed area of the triangle; positive when it is counter-clockwise.
double signed_area(const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The area vector of a large triangle of the points. That of the whole polygon is zero for a bow tie.
Vec3 spanning_area(const std::vector<Vec3>& points) {
    const Vec3& first = points[0];
    const Vec3 far = std::ranges::max(points, {}, [&](const Vec3& point) { return glm::distance(first, point); });
    const auto area = [&](const Vec3& point) { return glm::cross(far - first, point - first); };
    return area(std::ranges::max(points, {}, [&](const Vec3& point) { return glm::length(area(point)); }));
}

/// Whether the vertex can be clipped: it is convex, and its triangle contains no other vertex.
bool is_ear(const std::vector<Vertex>& vertices, size_t ear) {
    const size_t count = vertices.size();
    const Vec2& a = vertices[(ear + count - 1) % count].position;
    const Vec2& b = vertices[ear].position;
    const Vec2& c = vertices[(ear + 1) % count].position;
    if (orientation(a, b, c) <= 0) return false;
    for (size_t step = 2; step + 1 < count; ++step) {
        const Vec2& other = vertices[(ear + step) % count].position;
        // A face with a hole visits the same vertex twice, along the cut that joins them.
        if (other == a || other == b || other == c) continue;
        if (orientation(a, b, other) >= 0 && orientation(b, c, other) >= 0 && orientation(c, a, other) >= 0)
            return false;
    }
    return true;
}

}  // namespace

int orientation(const Vec2& a, const Vec2& b, const Vec2& point) {
    const double area = signed_area(a, b, point);
    return area > area_epsilon ? 1 : area < -area_epsilon ? -1 : 0;
}

Outline project_to_plane(const std::vector<Vec3>& points) {
    Bounds box;
    for (const Vec3& point : points) box.grow(point);
    const double extent = glm::length(box.size());
    const Vec3 spanned = spanning_area(points);
    if (glm::length(spanned) <= 1e-9 * extent * extent) return {};

    Outline outline{{}, glm::normalize(spanned), extent};
    const Vec3 along = tangent_to(outline.normal);
    const Vec3 across = glm::cross(outline.normal, along);
    for (size_t i = 0; i < points.size(); ++i) {
        if (points[i] == points[(i + 1) % points.size()]) continue;
        const Vec3 offset = (points[i] - points[0]) / extent;
        outline.vertices.push_back({i, {glm::dot(offset, along), glm::dot(offset, across)}});
    }
    double area = 0;
    for (size_t i = 2; i < outline.vertices.size(); ++i) {
        area +=
            signed_area(outline.vertices[0].position, outline.vertices[i - 1].position, outline.vertices[i].position);
    }
    if (area < 0) {
        for (Vertex& vertex : outline.vertices) vertex.position.y = -vertex.position.y;
    }
    return outline;
}

/// Ear clipping. Collinear points stay vertices, so there are no T-junctions.
std::vector<std::array<size_t, 3>> triangulate(const std::vector<Vec3>& points) {
    std::vector<Vertex> vertices = project_to_plane(points).vertices;
    std::vector<std::array<size_t, 3>> triangles;
    for (size_t ear = 0, misses = 0; vertices.size() >= 3; ear = (ear + 1) % vertices.size()) {
        const size_t count = vertices.size();
        // Only rounding can leave a simple polygon with no ear, and then what is left has a negligible area.
        if (misses++ < count && !is_ear(vertices, ear)) continue;
        const auto index = [&](size_t step) { return vertices[(ear + step) % count].index; };
        triangles.push_back({index(count - 1), index(0), index(1)});
        vertices.erase(vertices.begin() + static_cast<ptrdiff_t>(ear));
        misses = 0;
    }
    return triangles;
}

}  // namespace plume::flat
