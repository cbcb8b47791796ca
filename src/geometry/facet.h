#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/math/vectors.h"

namespace plume {

/// A flat, convex piece of a surface: a quad, or a triangle that repeats its last vertex.
struct Facet {
    size_t vertex_count = 3;
    std::array<Vec3, 4> vertices{};
    /// Shading normals, one for each vertex. Zero means the geometric normal.
    std::array<Vec3, 4> normals{};

    static Facet triangle(const Vec3& a, const Vec3& b, const Vec3& c) { return {3, {a, b, c, c}}; }
    static Facet quad(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) { return {4, {a, b, c, d}}; }

    /// The normal of the counter-clockwise side, with a length of twice the area.
    Vec3 area_vector() const { return glm::cross(vertices[2] - vertices[0], vertices[3] - vertices[1]); }

    Bounds bounds() const {
        Bounds box;
        for (const Vec3& vertex : vertices) box.grow(vertex);
        return box;
    }
};

using Facets = std::vector<Facet>;

}  // namespace plume
