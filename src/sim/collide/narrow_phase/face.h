#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "geometry/facet.h"

namespace plume {

/// Rounds to the precision in which particles are stored. The floats are volatile because GCC 12's vectoriser drops a
/// plain conversion there and back, for two of the three.
inline Vec3 round_to_float(const Vec3& point) {
    const volatile auto x = static_cast<float>(point.x);
    const volatile auto y = static_cast<float>(point.y);
    const volatile auto z = static_cast<float>(point.z);
    return {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
}

/// The points with dot(point, normal) >= offset.
struct HalfSpace {
    Vec3 normal{0.0};
    double offset = 0;

    static HalfSpace through(const Vec3& point, const Vec3& normal) { return {normal, glm::dot(point, normal)}; }
    double signed_distance(const Vec3& point) const { return glm::dot(point, normal) - offset; }
    /// The half-space of the same plane that contains `point`. A point on the plane counts as in front.
    HalfSpace facing(const Vec3& point) const {
        const double side = signed_distance(point) >= 0 ? 1 : -1;
        return {side * normal, side * offset};
    }
};

/// A straight move of a point, for continuous collision detection.
struct Sweep {
    Vec3 from;
    Vec3 to;
    double skin;          ///< The contact offset: a hit stops this far from the surface.
    double hit_distance;  ///< A move that approaches a surface and ends nearer than this is a hit. Above 0.

    Vec3 at(double fraction) const { return from + fraction * (to - from); }
};

/// A facet or an infinite plane, prepared for exact (double precision) sweeps and distance queries.
struct Face {
    HalfSpace plane;
    /// The planes through the edges, facing inward. Unused ones are zero, and so contain everything.
    std::array<HalfSpace, 4> edges{};
    std::array<Vec3, 4> vertices{};
    uint32_t collider = 0;  ///< Its index in the scene's colliders.

    /// Whether the facet is no wider than the rounding error of its vertices.
    static bool is_degenerate(const Facet& facet);
    /// The front is the side that faces up, or the inner side of a vertical wall. The facet must not be degenerate.
    static Face from_facet(const Facet& facet, uint32_t collider);

    Bounds bounds() const { return Facet{4, vertices}.bounds(); }

    /// The signed distance from the point's projection to the nearest edge; positive inside.
    double edge_distance(const Vec3& point) const {
        return std::min(std::min(edges[0].signed_distance(point), edges[1].signed_distance(point)),
                        std::min(edges[2].signed_distance(point), edges[3].signed_distance(point)));
    }

    /// The fraction of the sweep at which it hits this face from either side, or infinity.
    double time_of_impact(const Sweep& sweep) const {
        const double signed_start = plane.signed_distance(sweep.from);
        const double side = signed_start >= 0 ? 1 : -1;
        const double start = side * signed_start;
        const double end = side * plane.signed_distance(sweep.to);
        if (!(end < std::min(start, sweep.hit_distance))) return infinity;
        const double inverse_delta = 1 / (start - end);
        // This fraction of the skin far exceeds the rounding error of a long move, so neighbours overlap at their seam.
        if (edge_distance(sweep.at(std::min(start * inverse_delta, 1.0))) < -0x1p-12 * sweep.skin) return infinity;
        return std::clamp((start - sweep.skin) * inverse_delta, 0.0, 1.0);
    }

    /// A lower bound, exact unless the closest point is a vertex.
    double min_distance_squared(const Vec3& point) const {
        const double height = plane.signed_distance(point);
        const double outside = std::min(edge_distance(point), 0.0);
        return height * height + outside * outside;
    }

    struct Separation {
        double distance = infinity;
        Vec3 direction{0.0};  ///< A unit vector from the face's closest point to the query point.
    };
    /// A distance beyond `limit` may be returned as infinity.
    Separation separation(const Vec3& point, double limit = infinity) const {
        const double height = plane.signed_distance(point);
        if (!(std::abs(height) < limit)) return {};
        const double outside = -edge_distance(point);
        if (outside <= 0) return {std::abs(height), (height >= 0 ? 1.0 : -1.0) * plane.normal};
        return height * height + outside * outside < limit * limit ? separation_from_edges(point) : Separation{};
    }

private:
    Separation separation_from_edges(const Vec3& point) const;
};

}  // namespace plume
