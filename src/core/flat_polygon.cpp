#include "core/flat_polygon.h"

#include <algorithm>

namespace plume::flat {
namespace {

constexpr double no_area = 1e-13;

/// Twice the signed area of the triangle; positive when it is counter-clockwise.
double turn(const Vec2& a, const Vec2& b, const Vec2& c) {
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
bool is_ear(const std::vector<Corner>& corners, size_t at) {
    const size_t count = corners.size();
    const Vec2& a = corners[(at + count - 1) % count].place;
    const Vec2& b = corners[at].place;
    const Vec2& c = corners[(at + 1) % count].place;
    if (side_of(a, b, c) <= 0) return false;
    for (size_t step = 2; step + 1 < count; ++step) {
        const Vec2& other = corners[(at + step) % count].place;
        // A face with a hole visits the same vertex twice, along the cut that joins them.
        if (other == a || other == b || other == c) continue;
        if (side_of(a, b, other) >= 0 && side_of(b, c, other) >= 0 && side_of(c, a, other) >= 0) return false;
    }
    return true;
}

}  // namespace

int side_of(const Vec2& a, const Vec2& b, const Vec2& point) {
    const double area = turn(a, b, point);
    return area > no_area ? 1 : area < -no_area ? -1 : 0;
}

Outline lay_flat(const std::vector<Vec3>& points) {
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
        outline.corners.push_back({i, {glm::dot(offset, along), glm::dot(offset, across)}});
    }
    double area = 0;
    for (size_t i = 2; i < outline.corners.size(); ++i) {
        area += turn(outline.corners[0].place, outline.corners[i - 1].place, outline.corners[i].place);
    }
    if (area < 0) {
        for (Corner& corner : outline.corners) corner.place.y = -corner.place.y;
    }
    return outline;
}

/// Ear clipping. Collinear points stay vertices, so there are no T-junctions.
std::vector<std::array<size_t, 3>> triangulate(const std::vector<Vec3>& points) {
    std::vector<Corner> corners = lay_flat(points).corners;
    std::vector<std::array<size_t, 3>> triangles;
    for (size_t at = 0, misses = 0; corners.size() >= 3; at = (at + 1) % corners.size()) {
        const size_t count = corners.size();
        // Only rounding can leave a simple polygon with no ear, and then what is left has a negligible area.
        if (misses++ < count && !is_ear(corners, at)) continue;
        const auto index = [&](size_t step) { return corners[(at + step) % count].index; };
        triangles.push_back({index(count - 1), index(0), index(1)});
        corners.erase(corners.begin() + static_cast<ptrdiff_t>(at));
        misses = 0;
    }
    return triangles;
}

}  // namespace plume::flat
