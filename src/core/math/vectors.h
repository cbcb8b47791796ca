#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace plume {

/// Settings and geometry are doubles; particles and pixels are floats.
using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline Vec3 normalize_or(const Vec3& vector, const Vec3& fallback) {
    const double length = glm::length(vector);
    return length > 1e-150 ? vector / length : fallback;
}

/// A unit vector perpendicular to the unit `normal`: the X axis projected onto its plane, or Z if that degenerates.
inline Vec3 tangent_to(const Vec3& normal) {
    const Vec3 along_x = Vec3(1, 0, 0) - normal * normal.x;
    return glm::normalize(glm::length(along_x) > 1e-6 ? along_x : Vec3(0, 0, 1) - normal * normal.z);
}

inline double max_component(const Vec3& vector) {
    return glm::max(vector.x, glm::max(vector.y, vector.z));
}

/// An axis-aligned bounding box, empty by default.
struct Bounds {
    Vec3 min{infinity};
    Vec3 max{-infinity};

    void grow(const Vec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    void grow(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    Bounds padded(double margin) const { return {min - margin, max + margin}; }
    bool empty() const { return min.x > max.x; }
    Vec3 center() const { return 0.5 * (min + max); }
    Vec3 size() const { return max - min; }
};

}  // namespace plume
