#include "render/geometry.h"

#include <algorithm>
#include <glm/vec4.hpp>

namespace plume {
namespace {

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec4 pattern;
    glm::vec4 paint;
    glm::vec4 wear;
};

Facets facets_of(const Prop& prop) {
    return std::visit([](const auto& geometry) { return geometry.facets(); }, prop.geometry);
}

/// Square rings, each four times as wide as the last. One huge quad would lose its precision near the camera.
Facets endless_facets(const Vec3& point, const Vec3& normal, const View& view) {
    constexpr int rings = 9;
    const double height = glm::dot(view.eye - point, normal);
    const Vec3 center = view.eye - normal * height;
    const Vec3 along = tangent_to(normal);
    const Vec3 across = glm::cross(normal, along);
    const std::array<Vec3, 4> corners{along + across, across - along, -along - across, along - across};
    double reach = std::max({std::abs(height), 10 * view.near_depth(), view.perspective ? 0 : view.height_at(1)});
    const auto corner = [&](size_t index, double scale) { return center + corners[index % 4] * (reach * scale); };
    Facets facets{Facet::quad(corner(0, 1), corner(1, 1), corner(2, 1), corner(3, 1))};
    for (int ring = 0; ring < rings; ++ring, reach *= 4) {
        for (size_t side = 0; side < 4; ++side) {
            facets.push_back(Facet::quad(corner(side, 1), corner(side, 4), corner(side + 1, 4), corner(side + 1, 1)));
        }
    }
    return facets;
}

/// `grain` is the direction along which a solid's blotches are drawn out, or zero.
Vertex vertex_of(const Vec3& position, const Vec3& normal, const Vec3& grain, const Material& material) {
    if (const auto* glass = std::get_if<Glass>(&material)) {
        return {position, normal, {}, glm::dvec4(glass->color.rgb, glass->opacity), {}};
    }
    const auto& solid = std::get<Solid>(material);
    const Vec3 squashed = position - grain * (glm::dot(position, grain) * (1 - 1 / solid.grain));
    return {position, normal, glm::dvec4(squashed / solid.mottle_size, solid.mottle_size),
            glm::dvec4(solid.color.rgb, solid.gloss), glm::dvec4(solid.glow.rgb, solid.mottle)};
}

void append(const Facets& facets, const Vec3& grain, const Material& material, std::vector<Vertex>& vertices) {
    for (const Facet& facet : facets) {
        const Vec3 flat = unit_or(facet.area_vector(), {0, 1, 0});
        for (size_t last = 2; last < facet.count; ++last) {
            for (const size_t corner : {size_t{0}, last - 1, last}) {
                vertices.push_back(
                    vertex_of(facet.corners[corner], unit_or(facet.normals[corner], flat), grain, material));
            }
        }
    }
}

Vec3 grain_of(const Prop& prop) {
    const auto* tube = std::get_if<Tube>(&prop.geometry);
    return tube != nullptr ? unit_or(tube->path.back() - tube->path.front(), Vec3(0.0)) : Vec3(0.0);
}

gl::Mesh empty_mesh() {
    return {{{3}, {3}, {4}, {4}, {4}}, gl::Record::triangle_corner};
}

}  // namespace

Geometry::Geometry(const World& world, const View& view)
    : solids(empty_mesh()), endless_solids(empty_mesh()), ground(empty_mesh()), panes(empty_mesh()) {
    std::vector<Vertex> of_solids, of_endless_solids, of_ground, of_panes;
    const auto add = [this](const Facets& facets, const Vec3& grain, const Material& material,
                            std::vector<Vertex>& to) {
        append(facets, grain, material, to);
        all.insert(all.end(), facets.begin(), facets.end());
    };
    for (const Prop& prop : world.props) {
        const auto* plane = std::get_if<Plane>(&prop.geometry);
        const bool endless = plane != nullptr && !plane->size;
        add(endless ? endless_facets(plane->center, glm::normalize(plane->normal), view) : facets_of(prop),
            grain_of(prop), prop.material,
            std::holds_alternative<Glass>(prop.material) ? of_panes : (endless ? of_endless_solids : of_solids));
    }
    if (world.ground) {
        add(endless_facets({0, world.ground->height, 0}, {0, 1, 0}, view), Vec3(0.0), world.ground->surface, of_ground);
    }
    solids.fill(std::as_bytes(std::span(of_solids)));
    endless_solids.fill(std::as_bytes(std::span(of_endless_solids)));
    ground.fill(std::as_bytes(std::span(of_ground)));
    panes.fill(std::as_bytes(std::span(of_panes)));
}

double Geometry::clearance(const Vec3& point) const {
    double least = infinity;
    for (const Facet& facet : all) {
        const Bounds box = facet.bounds();
        const double from_plane = std::abs(glm::dot(point - facet.corners[0], unit_or(facet.area_vector(), Vec3(0.0))));
        least = std::min(least, std::max(from_plane, glm::distance(point, glm::clamp(point, box.low, box.high))));
    }
    return least;
}

Facets solid_facets(const World& world) {
    Facets all;
    for (const Prop& prop : world.props) {
        if (!std::holds_alternative<Solid>(prop.material)) continue;
        const Facets facets = facets_of(prop);
        all.insert(all.end(), facets.begin(), facets.end());
    }
    return all;
}

}  // namespace plume
