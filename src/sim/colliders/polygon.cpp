#include "sim/colliders/polygon.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace plume {
namespace {

// Lengths are shares of the polygon's extent, and areas of its square.
/// Lets through corners that were rounded to three digits.
constexpr double flatness = 2e-3;
constexpr double no_area = 1e-13;

struct Corner {
    size_t index;  ///< In the polygon's points.
    Vec2 place;    ///< In its plane.
};

/// A polygon laid flat, counter-clockwise, without repeated points.
struct Outline {
    std::vector<Corner> corners;  ///< None if the points lie on a line.
    Vec3 normal{0.0};
    double extent = 0;
};

/// Twice the area of the triangle; positive when it turns left.
double turn(const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

int side_of(const Vec2& a, const Vec2& b, const Vec2& point) {
    const double area = turn(a, b, point);
    return area > no_area ? 1 : area < -no_area ? -1 : 0;
}

/// The area vector of a large triangle of the points. That of the whole polygon is zero for a bow tie.
Vec3 spanning_area(const std::vector<Vec3>& points) {
    const Vec3& first = points[0];
    const Vec3 far = std::ranges::max(points, {}, [&](const Vec3& point) { return glm::distance(first, point); });
    const auto area = [&](const Vec3& point) { return glm::cross(far - first, point - first); };
    return area(std::ranges::max(points, {}, [&](const Vec3& point) { return glm::length(area(point)); }));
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

bool lies_on(const Vec2& a, const Vec2& b, const Vec2& point) {
    return side_of(a, b, point) == 0 && glm::dot(point - a, point - b) <= 0;
}

/// Whether the edge from a to b crosses that from c to d, or either starts on the other.
bool edges_meet(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d, bool c_follows, bool a_follows) {
    if (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0) return true;
    return (!c_follows && lies_on(a, b, c)) || (!a_follows && lies_on(c, d, a));
}

void check_simple(const std::vector<Corner>& corners, Findings& findings) {
    const size_t count = corners.size();
    for (size_t j = 1; j < count; ++j) {
        for (size_t i = 0; i < j; ++i) {
            if (!edges_meet(corners[i].place, corners[i + 1].place, corners[j].place, corners[(j + 1) % count].place,
                            i + 1 == j, (j + 1) % count == i)) {
                continue;
            }
            findings.error(fmt::format("points[{}]", corners[j].index),
                           fmt::format("the edge from here crosses or touches the edge from points[{}]; list the "
                                       "corners in order round the outline",
                                       corners[i].index));
            return;
        }
    }
}

/// Whether the corner can be cut off: it is convex, and its triangle holds no other corner.
bool is_ear(const std::vector<Corner>& corners, size_t at) {
    const size_t count = corners.size();
    const Vec2& a = corners[(at + count - 1) % count].place;
    const Vec2& b = corners[at].place;
    const Vec2& c = corners[(at + 1) % count].place;
    if (side_of(a, b, c) <= 0) return false;
    for (size_t step = 2; step + 1 < count; ++step) {
        const Vec2& other = corners[(at + step) % count].place;
        if (side_of(a, b, other) >= 0 && side_of(b, c, other) >= 0 && side_of(c, a, other) >= 0) return false;
    }
    return true;
}

}  // namespace

void Polygon::check(Findings& findings) const {
    const Outline outline = lay_flat(points);
    if (outline.corners.empty()) {
        findings.error("points", "lie on one line, so the polygon has no area; give corners that enclose some");
        return;
    }
    const auto offset = [&](const Vec3& point) { return std::abs(glm::dot(point - points[0], outline.normal)); };
    const auto worst = std::ranges::max_element(points, {}, offset);
    if (offset(*worst) > flatness * outline.extent) {
        findings.error(fmt::format("points[{}]", worst - points.begin()),
                       fmt::format("is {:.3g} m off the plane of the other points; a polygon must be flat, so move "
                                   "it or use two polygons",
                                   offset(*worst)));
        return;
    }
    check_simple(outline.corners, findings);
}

/// Ear clipping. Points in the middle of a straight edge stay corners, so no triangle ends halfway along another.
Facets Polygon::facets() const {
    std::vector<Corner> corners = lay_flat(points).corners;
    Facets triangles;
    for (size_t at = 0, misses = 0; corners.size() >= 3; at = (at + 1) % corners.size()) {
        const size_t count = corners.size();
        // Only rounding can leave a polygon with no ear, and then what is left has no area to speak of.
        if (misses++ < count && !is_ear(corners, at)) continue;
        const auto point = [&](size_t step) { return points[corners[(at + step) % count].index]; };
        triangles.push_back(Facet::triangle(point(count - 1), point(0), point(1)));
        corners.erase(corners.begin() + static_cast<ptrdiff_t>(at));
        misses = 0;
    }
    return triangles;
}

}  // namespace plume
