#include "sim/air/sources/triangle_set.h"

namespace plume::air {
namespace {

std::vector<Bounds> triangle_boxes(const std::vector<Triangle>& triangles) {
    std::vector<Bounds> boxes(triangles.size());
    for (size_t index = 0; index < triangles.size(); ++index) {
        for (const Vec3& corner : triangles[index]) boxes[index].grow(corner);
    }
    return boxes;
}

/// Möller and Trumbore 1997. Edges count as hits, so seams are tight.
bool segment_hits(const Triangle& corners, const Vec3& from, const Vec3& delta) {
    constexpr double tolerance = 1e-9;
    const Vec3 first = corners[1] - corners[0];
    const Vec3 second = corners[2] - corners[0];
    const Vec3 across = glm::cross(delta, second);
    const double determinant = glm::dot(first, across);
    if (determinant == 0) return false;
    const Vec3 offset = (from - corners[0]) / determinant;
    const Vec3 along = glm::cross(offset, first);
    const double u = glm::dot(offset, across);
    const double v = glm::dot(delta, along);
    const double fraction = glm::dot(second, along);
    return u >= -tolerance && v >= -tolerance && u + v <= 1 + tolerance && fraction >= 0 && fraction <= 1;
}

}  // namespace

TriangleSet::TriangleSet(std::vector<Triangle> triangles)
    : triangles_(std::move(triangles)), bvh_(triangle_boxes(triangles_)) {}

std::optional<Vec3> TriangleSet::closest_point(const Vec3& point, double limit, double tolerance) const {
    std::optional<Vec3> closest;
    bvh_.visit_near(point, limit, [&](uint32_t index) {
        const Vec3 candidate = closest_on_triangle(triangles_[index], point);
        if (squared_length(candidate - point) >= limit * limit) return;
        limit = std::max(glm::distance(candidate, point) - tolerance, 0.0);
        closest = candidate;
    });
    return closest;
}

bool TriangleSet::may_be_within(const Vec3& point, double distance) const {
    bool found = false;
    bvh_.visit_near(point, distance, [&](uint32_t /*index*/) {
        found = true;
        distance = 0;
    });
    return found;
}

bool TriangleSet::intersects(const Vec3& from, const Vec3& to) const {
    double max_fraction = 1;
    bvh_.visit_along(from, to, 1e-9, max_fraction, [&](uint32_t index) {
        if (segment_hits(triangles_[index], from, to - from)) max_fraction = -1;
    });
    return max_fraction < 0;
}

bool TriangleSet::encloses(const Vec3& point) const {
    if (squared_distance_to(bounds(), point) > 0) return false;
    for (int direction = 0; direction < 6; ++direction) {
        Vec3 end = point;
        end[direction / 2] += (direction % 2 == 0 ? 2 : -2) * max_component(bounds().size());
        if (!intersects(point, end)) return false;
    }
    return true;
}

}  // namespace plume::air
