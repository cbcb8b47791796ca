#include "geometry/shapes/plane.h"

namespace plume {

void Plane::check(Diagnostics& diagnostics) const {
    diagnostics.require_direction("normal", normal);
    if (!tangent) return;
    diagnostics.require_direction("tangent", *tangent);
    if (glm::length(normal) < 1e-12 || glm::length(*tangent) < 1e-12) return;
    if (glm::length(glm::cross(glm::normalize(normal), glm::normalize(*tangent))) < 1e-6) {
        diagnostics.error("tangent", "runs along `normal`; give a direction that lies in the plane");
    }
}

Facets Plane::facets() const {
    if (!size) return {};
    const Vec3 unit_normal = glm::normalize(normal);
    const Vec3 unit_tangent =
        tangent ? glm::normalize(*tangent - unit_normal * glm::dot(*tangent, unit_normal)) : tangent_to(unit_normal);
    const Vec3 along = 0.5 * size->x * unit_tangent;
    const Vec3 across = 0.5 * size->y * glm::cross(unit_normal, unit_tangent);
    return {Facet::quad(center - along - across, center + along - across, center + along + across,
                        center - along + across)};
}

}  // namespace plume
