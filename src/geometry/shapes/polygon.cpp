#include "geometry/shapes/polygon.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/flat_polygon.h"

namespace plume {
namespace {

using flat::orientation;

/// As a fraction of the polygon's extent. It accepts vertices that were rounded to three digits.
constexpr double planarity_tolerance = 2e-3;

bool is_on_segment(const Vec2& a, const Vec2& b, const Vec2& point) {
    return orientation(a, b, point) == 0 && glm::dot(point - a, point - b) <= 0;
}

/// Whether the edge from a to b crosses that from c to d, or either starts on the other without following it.
bool edges_intersect(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d, bool c_follows, bool a_follows) {
    const Vec2 gap = glm::max(glm::min(a, b) - glm::max(c, d), glm::min(c, d) - glm::max(a, b));
    if (std::max(gap.x, gap.y) > 1e-6) return false;
    if (orientation(a, b, c) * orientation(a, b, d) < 0 && orientation(c, d, a) * orientation(c, d, b) < 0) return true;
    return (!c_follows && is_on_segment(a, b, c)) || (!a_follows && is_on_segment(c, d, a));
}

void check_simple(const std::vector<flat::Vertex>& vertices, Diagnostics& diagnostics) {
    const size_t count = vertices.size();
    for (size_t j = 1; j < count; ++j) {
        for (size_t i = 0; i < j; ++i) {
            if (!edges_intersect(vertices[i].position, vertices[i + 1].position, vertices[j].position,
                                 vertices[(j + 1) % count].position, i + 1 == j, (j + 1) % count == i)) {
                continue;
            }
            diagnostics.error(fmt::format("points[{}]", vertices[j].index),
                              fmt::format("the edge from here crosses or touches the edge from points[{}]; list the "
                                          "corners in order round the outline",
                                          vertices[i].index));
            return;
        }
    }
}

}  // namespace

void Polygon::check(Diagnostics& diagnostics) const {
    const flat::Outline outline = flat::project_to_plane(points);
    if (outline.vertices.empty()) {
        diagnostics.error("points", "lie on one line, so the polygon has no area; give corners that enclose some");
        return;
    }
    const auto offset = [&](const Vec3& point) { return std::abs(glm::dot(point - points[0], outline.normal)); };
    const auto worst = std::ranges::max_element(points, {}, offset);
    if (offset(*worst) > planarity_tolerance * outline.extent) {
        diagnostics.error(fmt::format("points[{}]", worst - points.begin()),
                          fmt::format("is {:.3g} m off the plane of the other points; a polygon must be flat, so move "
                                      "it or use two polygons",
                                      offset(*worst)));
        return;
    }
    check_simple(outline.vertices, diagnostics);
}

Facets Polygon::facets() const {
    Facets triangles;
    for (const auto& [a, b, c] : flat::triangulate(points)) {
        triangles.push_back(Facet::triangle(points[a], points[b], points[c]));
    }
    return triangles;
}

}  // namespace plume
