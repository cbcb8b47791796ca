#pragma once

#include "core/fields/fields.h"
#include "geometry/facet.h"

namespace plume {

struct Polygon {
    static constexpr std::string_view type = "polygon";
    static constexpr std::string_view about = "A flat polygon. It may be concave, and wound either way.";
    std::vector<Vec3> points;

    Fields fields() {
        return {
            {"points", list_slot(points, 3, 4096, coordinate_limits), "The corners, in order.", Presence::required}};
    }
    void check(Diagnostics& diagnostics) const;
    Facets facets() const;
};

}  // namespace plume
