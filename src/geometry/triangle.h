#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/math/vectors.h"

namespace plume {

using Triangle = std::array<Vec3, 3>;

inline double squared_length(const Vec3& vector) {
    return glm::dot(vector, vector);
}

/// The normal of the anticlockwise side, with a length of twice the area.
inline Vec3 area_vector(const Triangle& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

inline Vec3 point_at(const Triangle& corners, const Vec3& weights) {
    return corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
}

/// The point of the segment from `a` to `b` that is closest to `point`.
inline Vec3 closest_on_segment(const Vec3& a, const Vec3& b, const Vec3& point) {
    const Vec3 edge = b - a;
    return a + edge * std::clamp(glm::dot(point - a, edge) / std::max(glm::dot(edge, edge), 1e-300), 0.0, 1.0);
}

inline Vec3 closest_on_triangle(const Triangle& corners, const Vec3& point) {
    const Vec3 normal = area_vector(corners);
    std::optional<Vec3> closest;
    for (size_t k = 0; k < 3; ++k) {
        const Vec3& next = corners[(k + 1) % 3];
        if (glm::dot(glm::cross(next - corners[k], point - corners[k]), normal) > 0) continue;
        const Vec3 on_edge = closest_on_segment(corners[k], next, point);
        if (!closest || squared_length(on_edge - point) < squared_length(*closest - point)) closest = on_edge;
    }
    return closest ? *closest : point - normal * (glm::dot(point - corners[0], normal) / squared_length(normal));
}

/// Of the point's projection onto the triangle's plane. Nothing if the triangle has no area.
inline std::optional<Vec3> barycentric_weights(const Triangle& corners, const Vec3& point) {
    const Vec3 normal = area_vector(corners);
    const double total = squared_length(normal);
    if (!(total > 1e-200)) return std::nullopt;
    const Vec3 offset = point - corners[0];
    const double second = glm::dot(glm::cross(offset, corners[2] - corners[0]), normal) / total;
    const double third = glm::dot(glm::cross(corners[1] - corners[0], offset), normal) / total;
    return Vec3(1 - second - third, second, third);
}

}  // namespace plume
