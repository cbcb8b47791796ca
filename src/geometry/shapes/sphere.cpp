#include "geometry/shapes/sphere.h"

#include <algorithm>

namespace plume {
namespace {

/// Subdivides the spherical triangle between three directions into four, `depth` times, culling against `region`.
void subdivide(const Sphere& sphere, const std::array<Vec3, 3>& directions, int depth, const Bounds& region,
               Facets& facets) {
    const auto& [a, b, c] = directions;
    const auto point = [&](const Vec3& direction) { return sphere.center + sphere.radius * direction; };
    Facet facet = Facet::triangle(point(a), point(b), point(c));
    const Bounds box = facet.bounds();
    // The sphere bulges from a triangle by less than the triangle's width.
    if (max_component(glm::max(box.min - region.max, region.min - box.max)) > max_component(box.size())) return;
    if (depth == 0) {
        facet.normals = {a, b, c, c};
        facets.push_back(facet);
        return;
    }
    const Vec3 ab = glm::normalize(a + b);
    const Vec3 bc = glm::normalize(b + c);
    const Vec3 ca = glm::normalize(c + a);
    for (const auto& part : {std::array{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}}) {
        subdivide(sphere, part, depth - 1, region, facets);
    }
}

/// An octahedron that is subdivided n times lies within radius / 4ⁿ of the sphere.
int subdivision_depth(double radius, double tolerance) {
    int depth = 0;
    while (radius > tolerance * static_cast<double>(uint64_t{1} << 2 * depth)) ++depth;
    return depth;
}

/// Within 1 mm, but with 2,048 triangles at least and 32,768 at most.
double tessellation_tolerance(double radius) {
    return std::clamp(1e-3, radius / 4096, radius / 256);
}

}  // namespace

Facets Sphere::facets() const {
    return facets_in({center - radius, center + radius}, tessellation_tolerance(radius));
}

size_t Sphere::facet_count() const {
    return size_t{8} << 2 * subdivision_depth(radius, tessellation_tolerance(radius));
}

Facets Sphere::facets_in(const Bounds& region, double tolerance) const {
    const int depth = subdivision_depth(radius, tolerance);
    Facets facets;
    for (const double x : {-1.0, 1.0}) {
        for (const double y : {-1.0, 1.0}) {
            for (const double z : {-1.0, 1.0}) {
                std::array<Vec3, 3> octant{Vec3(x, 0, 0), Vec3(0, y, 0), Vec3(0, 0, z)};
                if (x * y * z < 0) std::swap(octant[1], octant[2]);
                subdivide(*this, octant, depth, region, facets);
            }
        }
    }
    return facets;
}

}  // namespace plume
