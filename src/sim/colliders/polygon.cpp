#include "sim/colliders/polygon.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/flat_polygon.h"

namespace plume {
namespace {

using flat::side_of;

/// As a fraction of the polygon's extent. It accepts vertices that were rounded to three digits.
constexpr double flatness = 2e-3;

bool lies_on(const Vec2& a, const Vec2& b, const Vec2& point) {
    return side_of(a, b, point) == 0 && glm::dot(point - a, point - b) <= 0;
}

/// Whether the edge from a to b crosses that from c to d, or either starts on the other without following it.
bool edges_meet(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d, bool c_follows, bool a_follows) {
    const Vec2 gap = glm::max(glm::min(a, b) - glm::max(c, d), glm::min(c, d) - glm::max(a, b));
    if (std::max(gap.x, gap.y) > 1e-6) return false;
    if (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0) return true;
    return (!c_follows && lies_on(a, b, c)) || (!a_follows && lies_on(c, d, a));
}

void check_simple(const std::vector<flat::Corner>& corners, Findings& findings) {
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

}  // namespace

void Polygon::check(Findings& findings) const {
    const flat::Outline outline = flat::lay_flat(points);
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

Facets Polygon::facets() const {
    Facets triangles;
    for (const auto& [a, b, c] : flat::triangulate(points)) {
        triangles.push_back(Facet::triangle(points[a], points[b], points[c]));
    }
    return triangles;
}

}  // namespace plume
