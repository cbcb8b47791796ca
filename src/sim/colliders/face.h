#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/facet.h"

namespace plume {

/// Rounds to the precision in which particles are stored. The floats are volatile because GCC 12's vectoriser drops a
/// plain conversion there and back, for two of the three.
inline Vec3 rounded(const Vec3& point) {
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
    double height(const Vec3& point) const { return glm::dot(point, normal) - offset; }
    /// The half-space of the same plane that contains `point`. A point on the plane counts as in front.
    HalfSpace facing(const Vec3& point) const {
        const double side = height(point) >= 0 ? 1 : -1;
        return {side * normal, side * offset};
    }
};

/// A straight move of a point, for continuous collision detection.
struct Sweep {
    Vec3 from;
    Vec3 to;
    double skin;  ///< The contact offset: a hit stops this far from the surface.
    double trigger;  ///< A move that approaches a surface and ends nearer than this is a hit. Above 0.

    Vec3 at(double fraction) const { return from + fraction * (to - from); }
};

/// A facet or an infinite plane, prepared for exact (double precision) sweeps and distance queries.
struct Face {
    HalfSpace plane;
    /// The planes through the edges, facing inward. Unused ones are zero, and so contain everything.
    std::array<HalfSpace, 4> edges{};
    std::array<Vec3, 4> corners{};
    uint32_t collider = 0;  ///< Its index in the scene's colliders.

    /// The front is the side that faces up, or the inner side of a vertical wall. Nothing for a degenerate facet.
    static std::optional<Face> of(const Facet& facet, uint32_t collider);

    Bounds bounds() const { return Facet{4, corners}.bounds(); }

    /// The signed distance from the point's projection to the nearest edge; positive inside.
    double inset(const Vec3& point) const {
        return std::min(std::min(edges[0].height(point), edges[1].height(point)),
                        std::min(edges[2].height(point), edges[3].height(point)));
    }

    /// The fraction of the sweep at which it hits this face from either side, or infinity.
    double stop(const Sweep& sweep) const {
        const double signed_start = plane.height(sweep.from);
        const double side = signed_start >= 0 ? 1 : -1;
        const double start = side * signed_start;
        const double end = side * plane.height(sweep.to);
        if (!(end < std::min(start, sweep.trigger))) return infinity;
        const double pace = 1 / (start - end);
        // This fraction of the skin far exceeds the rounding error of a long move, so neighbours overlap at their seam.
        if (inset(sweep.at(std::min(start * pace, 1.0))) < -0x1p-12 * sweep.skin) return infinity;
        return std::clamp((start - sweep.skin) * pace, 0.0, 1.0);
    }

    /// A lower bound, exact unless the closest point is a vertex.
    double least_square_distance(const Vec3& point) const {
        const double height = plane.height(point);
        const double outside = std::min(inset(point), 0.0);
        return height * height + outside * outside;
    }

    struct Gap {
        double distance = infinity;
        Vec3 direction{0.0};  ///< A unit vector from the face's closest point to the query point.
    };
    /// A distance beyond `limit` may be returned as infinity.
    Gap gap(const Vec3& point, double limit = infinity) const {
        const double height = plane.height(point);
        if (!(std::abs(height) < limit)) return {};
        const double outside = -inset(point);
        if (outside <= 0) return {std::abs(height), (height >= 0 ? 1.0 : -1.0) * plane.normal};
        return height * height + outside * outside < limit * limit ? gap_to_rim(point) : Gap{};
    }

private:
    Gap gap_to_rim(const Vec3& point) const;
};

}  // namespace plume
