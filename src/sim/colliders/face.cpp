#include "sim/colliders/face.h"

namespace plume {

std::optional<Face> Face::of(const Facet& facet, uint32_t collider) {
    const Bounds box = facet.bounds();
    // Edges are pushed out by this, many times a vertex's rounding error, so no path slips between two faces.
    const double overlap = 0x1p-36 * largest(glm::max(-box.low, box.high));
    const Vec3 area = facet.area_vector();
    if (!(glm::length(area) > overlap * largest(box.size()))) return std::nullopt;

    const Vec3 normal = glm::normalize(area);
    const auto& corners = facet.corners;
    const Vec3 middle = 0.25 * (corners[0] + corners[1] + corners[2] + corners[3]);
    Face face{HalfSpace::through(middle, normal.y > 0 ? normal : -normal), {}, corners, collider};
    for (size_t i = 0; i < corners.size(); ++i) {
        const Vec3 inward = glm::cross(normal, corners[(i + 1) % corners.size()] - corners[i]);
        const HalfSpace edge = HalfSpace::through(corners[i], unit_or(inward, Vec3(0.0)));
        // Inside a tight bend an edge degenerates to a point, and rounding may give its normal any direction.
        const bool sound = glm::length(inward) > overlap && edge.height(middle) > 0;
        if (sound) face.edges[i] = {edge.normal, edge.offset - overlap};
    }
    return face;
}

Face::Gap Face::gap_to_rim(const Vec3& point) const {
    Vec3 nearest = point - corners[0];
    for (size_t i = 0; i < corners.size(); ++i) {
        if (edges[i].height(point) >= 0) continue;
        const Vec3 edge = corners[(i + 1) % corners.size()] - corners[i];
        const Vec3 offset = point - corners[i];
        const Vec3 away = offset - edge * std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0, 1.0);
        if (glm::dot(away, away) < glm::dot(nearest, nearest)) nearest = away;
    }
    const double distance = glm::length(nearest);
    return {distance, distance > 0 ? nearest * (1 / distance) : plane.normal};
}

}  // namespace plume
