#include "sim/colliders/plane.h"

namespace plume {

void Plane::check(Findings& findings) const {
    findings.need_direction("normal", normal);
    if (!tangent) return;
    findings.need_direction("tangent", *tangent);
    if (glm::length(normal) < 1e-12 || glm::length(*tangent) < 1e-12) return;
    if (glm::length(glm::cross(glm::normalize(normal), glm::normalize(*tangent))) < 1e-6) {
        findings.error("tangent", "runs along `normal`; give a direction that lies in the plane");
    }
}

Facets Plane::facets() const {
    if (!size) return {};
    const Vec3 front = glm::normalize(normal);
    const Vec3 first = tangent ? glm::normalize(*tangent - front * glm::dot(*tangent, front)) : tangent_to(front);
    const Vec3 along = 0.5 * size->x * first;
    const Vec3 across = 0.5 * size->y * glm::cross(front, first);
    return {Facet::quad(center - along - across, center + along - across, center + along + across,
                        center - along + across)};
}

}  // namespace plume
