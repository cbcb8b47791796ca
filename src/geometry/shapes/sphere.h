#pragma once

#include "core/fields/fields.h"
#include "geometry/facet.h"

namespace plume {

struct Sphere {
    static constexpr std::string_view type = "sphere";
    static constexpr std::string_view about = "A hollow sphere. Particles meet its true surface.";
    Vec3 center{0.0};
    double radius = 0.5;

    Fields fields() {
        return {{"center", slot(center, coordinate_limits), "The centre of the sphere."},
                {"radius", slot(radius, length_limits), "From the centre to the surface.", Presence::required}};
    }
    /// A tessellation for drawing, with its vertices on the sphere.
    Facets facets() const;
    size_t facet_count() const;
    /// Only the facets that may overlap `region`, tessellated to within about `tolerance` of the sphere.
    Facets facets_in(const Bounds& region, double tolerance) const;
};

}  // namespace plume
