#include "sim/collide/narrow_phase/face.h"

namespace plume {
namespace {

/// Edges are pushed out by this, many times a vertex's rounding error, so no path slips between two faces.
double edge_overlap(const Bounds& box) {
    return 0x1p-36 * max_component(glm::max(-box.min, box.max));
}

}  // namespace

bool Face::is_degenerate(const Facet& facet) {
    const Bounds box = facet.bounds();
    return !(glm::length(facet.area_vector()) > edge_overlap(box) * max_component(box.size()));
}

Face Face::from_facet(const Facet& facet, uint32_t collider) {
    const double overlap = edge_overlap(facet.bounds());
    const Vec3 normal = glm::normalize(facet.area_vector());
    const auto& vertices = facet.vertices;
    const Vec3 center = 0.25 * (vertices[0] + vertices[1] + vertices[2] + vertices[3]);
    Face face{HalfSpace::through(center, normal.y > 0 ? normal : -normal), {}, vertices, collider};
    for (size_t i = 0; i < vertices.size(); ++i) {
        const Vec3 inward = glm::cross(normal, vertices[(i + 1) % vertices.size()] - vertices[i]);
        const HalfSpace edge = HalfSpace::through(vertices[i], normalize_or(inward, Vec3(0.0)));
        // Inside a tight bend an edge degenerates to a point, and rounding may give its normal any direction.
        const bool is_valid = glm::length(inward) > overlap && edge.signed_distance(center) > 0;
        if (is_valid) face.edges[i] = {edge.normal, edge.offset - overlap};
    }
    return face;
}

Face::Separation Face::separation_from_edges(const Vec3& point) const {
    Vec3 nearest = point - vertices[0];
    for (size_t i = 0; i < vertices.size(); ++i) {
        if (edges[i].signed_distance(point) >= 0) continue;
        const Vec3 edge = vertices[(i + 1) % vertices.size()] - vertices[i];
        const Vec3 offset = point - vertices[i];
        const Vec3 away = offset - edge * std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0, 1.0);
        if (glm::dot(away, away) < glm::dot(nearest, nearest)) nearest = away;
    }
    const double distance = glm::length(nearest);
    return {distance, distance > 0 ? nearest * (1 / distance) : plane.normal};
}

}  // namespace plume
