#include "render/geometry.h"

#include <algorithm>
#include <glm/vec4.hpp>

namespace plume {
namespace {

/// The inputs of shaders/geometry.vert.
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
Facets endless_facets(const Plane& plane, const Pose& pose, const View& view) {
    constexpr int rings = 9;
    const Vec3 normal = glm::normalize(plane.normal);
    const double height = glm::dot(pose.to_local(view.eye) - plane.center, normal);
    const Vec3 center = pose.to_local(view.eye) - normal * height;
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

/// `grain` is the direction along which a solid's mottle is stretched, or zero.
Vertex vertex_of(const Vec3& position, const Vec3& normal, const Vec3& grain, const Material& material) {
    if (const auto* glass = std::get_if<Glass>(&material)) {
        return {position, normal, {}, glm::dvec4(glass->color.rgb, glass->opacity), {}};
    }
    const auto& solid = std::get<Solid>(material);
    const Vec3 squashed = position - grain * (glm::dot(position, grain) * (1 - 1 / solid.grain));
    return {position, normal, glm::dvec4(squashed / solid.mottle_size, solid.mottle_size),
            glm::dvec4(solid.color.rgb, solid.gloss), glm::dvec4(solid.glow.rgb, solid.mottle)};
}

Vec3 grain_of(const Prop& prop) {
    const auto* tube = std::get_if<Tube>(&prop.geometry);
    return tube != nullptr ? unit_or(tube->path.back() - tube->path.front(), Vec3(0.0)) : Vec3(0.0);
}

/// Noise coordinates are in local space, so that the mottle moves with the prop.
void append(const Facets& facets, const Prop& prop, const Pose& pose, std::vector<Vertex>& vertices) {
    const Vec3 grain = grain_of(prop);
    for (const Facet& facet : facets) {
        const Vec3 flat = unit_or(facet.area_vector(), {0, 1, 0});
        for (size_t last = 2; last < facet.count; ++last) {
            for (const size_t corner : {size_t{0}, last - 1, last}) {
                // The shaders expect the normal on the counter-clockwise side.
                const Vec3 given = unit_or(facet.normals[corner], flat);
                const Vec3 normal = pose.rotation * (glm::dot(given, flat) < 0 ? -given : given);
                vertices.push_back(vertex_of(facet.corners[corner], normal, grain, prop.material));
                vertices.back().position = pose.to_world(facet.corners[corner]);
            }
        }
    }
}

void append_posed(const Facets& facets, const Pose& pose, Facets& all) {
    for (Facet facet : facets) {
        for (Vec3& corner : facet.corners) corner = pose.to_world(corner);
        for (Vec3& normal : facet.normals) normal = pose.rotation * normal;
        all.push_back(facet);
    }
}

Geometry::Piece piece_of(Geometry::Role role, Facets facets, const std::vector<Vertex>& vertices) {
    Geometry::Piece piece{role, {{{3}, {3}, {4}, {4}, {4}}, gl::Record::triangle_corner}, std::move(facets)};
    piece.mesh.fill(std::as_bytes(std::span(vertices)));
    return piece;
}

bool is_endless(const Prop& prop) {
    const auto* plane = std::get_if<Plane>(&prop.geometry);
    return plane != nullptr && !plane->size;
}

bool stands_alone(const Prop& prop) {
    return is_endless(prop) || !prop.motion.is_still();
}

Geometry::Role role_of(const Prop& prop) {
    if (std::holds_alternative<Glass>(prop.material)) return Geometry::Role::pane;
    return is_endless(prop) ? Geometry::Role::endless_solid : Geometry::Role::solid;
}

}  // namespace

gl::Uniforms Geometry::Piece::uniforms() const {
    glm::dmat4 matrix(pose.rotation);
    matrix[3] = glm::dvec4(pose.shift, 1);
    return {{"model", glm::mat4(matrix)}, {"receives_snow", course ? 0.F : 1.F}};
}

bool Geometry::Piece::shows_only_fronts(const Vec3& eye) const {
    return !spheres.empty() && std::ranges::all_of(spheres, [local = pose.to_local(eye)](const Sphere& sphere) {
        return glm::distance(local, sphere.center) > sphere.radius;
    });
}

Geometry::Geometry(const World& world) {
    const auto add_alone = [this](const Prop& prop, Role role) {
        std::vector<Vertex> vertices;
        const Facets facets = facets_of(prop);
        append(facets, prop, Pose{}, vertices);
        Piece& piece = pieces_.emplace_back(piece_of(role, facets, vertices));
        piece.pose = Course(prop.motion).at(0);
        if (!prop.motion.is_still()) piece.course.emplace(prop.motion);
        if (is_endless(prop)) piece.endless = prop;
        if (const auto* sphere = std::get_if<Sphere>(&prop.geometry)) piece.spheres = {*sphere};
    };
    const auto add_still = [&](Role role, bool spheres) {
        Facets still;
        std::vector<Vertex> vertices;
        std::vector<Sphere> placed;
        for (const Prop& prop : world.props) {
            const auto* sphere = std::get_if<Sphere>(&prop.geometry);
            if (role_of(prop) != role || stands_alone(prop) || (sphere != nullptr) != spheres) continue;
            const Facets facets = facets_of(prop);
            const Pose pose = Course(prop.motion).at(0);
            append(facets, prop, pose, vertices);
            append_posed(facets, pose, still);
            if (spheres) placed.push_back({pose.to_world(sphere->center), sphere->radius});
        }
        if (!still.empty()) pieces_.emplace_back(piece_of(role, std::move(still), vertices)).spheres = placed;
    };
    for (const Prop& prop : world.props) {
        if (stands_alone(prop)) add_alone(prop, role_of(prop));
    }
    for (const Role role : {Role::solid, Role::pane}) {
        for (const bool spheres : {false, true}) add_still(role, spheres);
    }
    if (world.ground) add_alone({Plane{.center = {0, world.ground->height, 0}}, world.ground->surface}, Role::ground);
}

void Geometry::arrange(const View& view, double time) {
    for (Piece& piece : pieces_) {
        if (piece.course) piece.pose = piece.course->at(time);
        if (!piece.endless) continue;
        piece.facets = endless_facets(std::get<Plane>(piece.endless->geometry), piece.pose, view);
        std::vector<Vertex> vertices;
        append(piece.facets, *piece.endless, Pose{}, vertices);
        piece.mesh.fill(std::as_bytes(std::span(vertices)));
    }
}

bool Geometry::has(Role role) const {
    return std::ranges::find(pieces_, role, &Piece::role) != pieces_.end();
}

double Geometry::clearance(const Vec3& point) const {
    double least = infinity;
    for (const Piece& piece : pieces_) {
        const Vec3 local = piece.pose.to_local(point);
        for (const Facet& facet : piece.facets) {
            const Bounds box = facet.bounds();
            const double from_box = glm::distance(local, glm::clamp(local, box.low, box.high));
            if (from_box >= least) continue;
            const Vec3 normal = unit_or(facet.area_vector(), Vec3(0.0));
            least = std::min(least, std::max(from_box, std::abs(glm::dot(local - facet.corners[0], normal))));
        }
    }
    return least < infinity ? least : 0;
}

Facets solid_facets(const World& world) {
    Facets all;
    for (const Prop& prop : world.props) {
        if (role_of(prop) != Geometry::Role::solid || !prop.motion.is_still()) continue;
        append_posed(facets_of(prop), Course(prop.motion).at(0), all);
    }
    return all;
}

Bounds moving_solids_reach(const World& world) {
    Bounds all;
    for (const Prop& prop : world.props) {
        if (role_of(prop) != Geometry::Role::solid || prop.motion.is_still()) continue;
        const Movement& motion = prop.motion;
        const Rotation turn = rotation_of(motion.rotation.min);
        Bounds turned;
        for (const Facet& facet : facets_of(prop)) {
            for (const Vec3& corner : facet.corners) {
                const Vec3 arm = corner - motion.pivot;
                turned.grow(motion.rotation.is_constant() ? Bounds{turn * arm, turn * arm}
                                                          : Bounds{Vec3(-glm::length(arm)), Vec3(glm::length(arm))});
            }
        }
        const Bounds offsets = motion.offset.bounds();
        all.grow(Bounds{motion.pivot + turned.low + offsets.low, motion.pivot + turned.high + offsets.high});
    }
    return all;
}

}  // namespace plume
