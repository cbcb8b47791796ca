#pragma once

#include "core/fields/fields.h"
#include "geometry/facet.h"

namespace plume {

struct Tube {
    static constexpr std::string_view type = "tube";
    static constexpr std::string_view about = "A pipe, straight between the points of its path and mitred at each.";
    std::vector<Vec3> path;
    double radius = 0.5;
    int64_t sides = 24;
    bool caps = false;
    double bend_radius = 0;

    Fields fields() {
        return {{"path", list_slot(path, 2, 1024, coordinate_limits), "The centre line.", Presence::required},
                {"radius", slot(radius, length_limits), "From the centre line to the vertices.", Presence::required},
                {"sides", slot(sides, {3, 1024, ""}), "The number of flat faces around it."},
                {"caps", slot(caps), "Closes both ends."},
                {"bend_radius", slot(bend_radius, extent_limits),
                 "Rounds each corner of the path into an arc of this radius, or the largest that fits."}};
    }
    void check(Diagnostics& diagnostics) const;
    Facets facets() const;
    /// Without the caps.
    size_t facet_count() const;
};

}  // namespace plume
