#pragma once

#include "core/fields/fields.h"
#include "geometry/facet.h"

namespace plume {

struct Plane {
    static constexpr std::string_view type = "plane";
    static constexpr std::string_view about = "A rectangle, or an infinite plane.";
    Vec3 center{0.0};
    Vec3 normal{0, 1, 0};
    std::optional<Vec2> size;
    std::optional<Vec3> tangent;

    Fields fields() {
        return {{"center", slot(center, coordinate_limits), "A point on the plane; the centre of the rectangle."},
                {"normal", slot(normal, direction_limits), "At right angles to the plane."},
                {"size", slot(size, length_limits), "Along `tangent`, then across. Left out, the plane is infinite."},
                {"tangent", slot(tangent, direction_limits), "Left out, X projected onto the plane, or else Z."}};
    }
    void check(Diagnostics& diagnostics) const;
    /// None for an infinite plane.
    Facets facets() const;
};

}  // namespace plume
