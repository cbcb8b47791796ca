#include "geometry/triangle_mesh.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/math/portable_math.h"

namespace plume {
namespace {

/// A vertex with more triangles, such as the hub of a fan, is shaded flat: the work is quadratic in their number.
constexpr size_t max_smoothed_valence = 512;

/// One corner of one triangle at a vertex.
struct Wedge {
    uint32_t triangle;
    uint32_t corner;
    uint32_t next;  ///< The vertices at the far ends of its two edges.
    uint32_t previous;
    Vec3 normal;
    double weight;
};

/// The weights are from Max, "Weights for computing vertex normals from facet normals", 1999. They are exact for
/// points on a sphere, however it is tessellated.
Wedge wedge_of(const TriangleMesh& mesh, uint32_t triangle, uint32_t corner) {
    const auto& indices = mesh.triangles[triangle];
    const uint32_t next = indices[(corner + 1) % 3];
    const uint32_t previous = indices[(corner + 2) % 3];
    const Vec3 a = mesh.points[next] - mesh.points[indices[corner]];
    const Vec3 b = mesh.points[previous] - mesh.points[indices[corner]];
    const Vec3 area = glm::cross(a, b);
    const double weight = glm::length(area) / std::max(glm::dot(a, a) * glm::dot(b, b), 1e-200);
    return {triangle, corner, next, previous, normalize_or(area, Vec3(0.0)), weight};
}

/// Neighbours that are wound alike run along their common edge in opposite directions.
bool has_consistent_winding(std::span<const Wedge> fan) {
    for (size_t i = 0; i < fan.size(); ++i) {
        for (const Wedge& other : fan.first(i)) {
            if (fan[i].next == other.next || fan[i].previous == other.previous) return false;
        }
    }
    return true;
}

/// Where the winding can be trusted, opposed normals are the two sides of a thin edge, and are not averaged.
Vec3 smooth_normal(const Wedge& own, std::span<const Wedge> fan, bool trusts_winding, double min_cosine) {
    Vec3 sum(0.0);
    for (const Wedge& other : fan) {
        const double cosine = glm::dot(own.normal, other.normal);
        if ((trusts_winding ? cosine : std::abs(cosine)) >= min_cosine)
            sum += std::copysign(other.weight, cosine) * other.normal;
    }
    return normalize_or(sum, own.normal);
}

}  // namespace

Facets flat_facets(const TriangleMesh& mesh) {
    Facets facets;
    facets.reserve(mesh.triangles.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        facets.push_back(Facet::triangle(mesh.points[a], mesh.points[b], mesh.points[c]));
    }
    return facets;
}

Facets shaded_facets(const TriangleMesh& mesh, double crease_degrees) {
    Facets facets = flat_facets(mesh);

    // A counting sort of the corners by their point.
    std::vector<uint32_t> starts(mesh.points.size() + 1);
    for (const auto& triangle : mesh.triangles) {
        for (const uint32_t point : triangle) ++starts[point];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<uint32_t> corners(3 * mesh.triangles.size());
    for (uint32_t i = 0; i < corners.size(); ++i) corners[--starts[mesh.triangles[i / 3][i % 3]]] = i;

    const double min_cosine = portable::cos_turns(crease_degrees / 360);
    std::vector<Wedge> fan;
    for (size_t point = 0; point < mesh.points.size(); ++point) {
        fan.clear();
        for (size_t i = starts[point]; i < starts[point + 1]; ++i) {
            fan.push_back(wedge_of(mesh, corners[i] / 3, corners[i] % 3));
        }
        const bool is_hub = fan.size() > max_smoothed_valence;
        const bool trusts_winding = is_hub || has_consistent_winding(fan);
        for (const Wedge& wedge : fan) {
            facets[wedge.triangle].normals[wedge.corner] =
                is_hub ? wedge.normal : smooth_normal(wedge, fan, trusts_winding, min_cosine);
        }
    }
    return facets;
}

}  // namespace plume
