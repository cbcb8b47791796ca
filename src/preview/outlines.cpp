#include "preview/outlines.h"

#include <numbers>
#include <set>

#include "core/triangle_mesh.h"
#include "scene/scene.h"
#include "splat/view.h"

namespace plume::preview {
namespace {

/// Per wireframe. A denser mesh shows an evenly spaced subset of its faces.
constexpr size_t most_faces = 1500;

/// Appends line segments for primitives and, as a visitor, for each emitter shape.
struct Wires {
    std::vector<std::pair<Vec3, Vec3>>& lines;

    void circle(const Vec3& center, const Vec3& normal, double radius) const {
        constexpr int pieces = 64;
        const Vec3 along = radius * tangent_to(normal);
        const auto at = [&](int piece) {
            const double angle = 2 * std::numbers::pi * piece / pieces;
            return center + along * std::cos(angle) + glm::cross(normal, along) * std::sin(angle);
        };
        for (int piece = 0; piece < pieces; ++piece) lines.emplace_back(at(piece), at(piece + 1));
    }
    void ball(const Vec3& center, double radius) const {
        for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) circle(center, axis, radius);
        for (const double side : {-0.6, 0.6}) circle(center + Vec3(0, side * radius, 0), {0, 1, 0}, 0.8 * radius);
    }
    void faces(const Facets& facets) const {
        std::set<std::array<double, 6>> edges;  // Adjacent faces share edges; each is drawn once.
        for (size_t index = 0; index < facets.size(); index += 1 + facets.size() / most_faces) {
            const Facet& facet = facets[index];
            for (size_t corner = 0; corner < facet.count; ++corner) {
                const Vec3& from = facet.corners[corner];
                const Vec3& to = facet.corners[(corner + 1) % facet.count];
                const std::array forth{from.x, from.y, from.z, to.x, to.y, to.z};
                const std::array back{to.x, to.y, to.z, from.x, from.y, from.z};
                if (edges.insert(std::min(forth, back)).second) lines.emplace_back(from, to);
            }
        }
    }
    void grid(const Plane& plane, const Vec3& near, double reach) const {
        constexpr int half_count = 6;
        const Vec3 normal = glm::normalize(plane.normal);
        const Vec3 middle = near - normal * glm::dot(near - plane.center, normal);
        const Vec3 along = reach * tangent_to(normal);
        const Vec3 across = glm::cross(normal, along);
        for (int line = -half_count; line <= half_count; ++line) {
            const double share = static_cast<double>(line) / half_count;
            lines.emplace_back(middle + share * along - across, middle + share * along + across);
            lines.emplace_back(middle + share * across - along, middle + share * across + along);
        }
    }

    void operator()(const PointShape& /*point*/) const {}
    void operator()(const DiscShape& disc) const { circle(Vec3(0.0), {0, 1, 0}, disc.radius); }
    void operator()(const RingShape& ring) const { circle(Vec3(0.0), glm::normalize(ring.normal), ring.radius); }
    void operator()(const SphereShape& sphere) const { ball(Vec3(0.0), sphere.radius); }
    void operator()(const BoxShape& box) const {
        for (int axis = 0; axis < 3; ++axis) {
            for (int edge = 0; edge < 4; ++edge) {
                Vec3 from = -0.5 * box.size;
                if (edge % 2 == 1) from[(axis + 1) % 3] *= -1;
                if (edge / 2 == 1) from[(axis + 2) % 3] *= -1;
                Vec3 to = from;
                to[axis] *= -1;
                lines.emplace_back(from, to);
            }
        }
    }
    void operator()(const LineShape& line) const {
        for (size_t end = 1; end < line.points.size(); ++end)
            lines.emplace_back(line.points[end - 1], line.points[end]);
    }
    void operator()(const ConeShape& cone) const {
        circle(Vec3(0.0), {0, 1, 0}, cone.radius);
        for (const Vec3& side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
            lines.emplace_back(cone.radius * side, Vec3(0, cone.height, 0));
        }
    }
    void operator()(const MeshShape& shape) const {
        const TriangleMesh& mesh = *shape.file.mesh;
        Facets facets;
        for (const auto& [a, b, c] : mesh.triangles) {
            facets.push_back(Facet::triangle(shape.scale * mesh.points[a], shape.scale * mesh.points[b],
                                             shape.scale * mesh.points[c]));
        }
        faces(facets);
    }
};

/// Collapses a random range to its midpoint.
VectorValue without_chance(VectorValue value) {
    value.min = value.max = 0.5 * (value.min + value.max);
    return value;
}

}  // namespace

std::vector<Outline> emitter_outlines(const Scene& scene) {
    std::vector<Outline> outlines;
    for (const auto& [emitter, look] : scene.emitters) {
        Outline& outline = outlines.emplace_back();
        if (emitter.parent) continue;
        outline.name = emitter.name;
        outline.movement = {without_chance(emitter.position), without_chance(emitter.rotation)};
        std::visit(Wires{outline.lines}, emitter.shape);
    }
    return outlines;
}

std::vector<Outline> collider_outlines(const Scene& scene) {
    const View view(scene.camera, scene.output.size, 0);
    std::vector<Outline> outlines;
    for (const SceneCollider& entry : scene.colliders) {
        const Collider& collider = entry.collider;
        Outline& outline = outlines.emplace_back(Outline{.name = collider.name, .movement = collider.motion});
        const Wires wires{outline.lines};
        const auto* plane = std::get_if<Plane>(&collider.geometry);
        if (const auto* sphere = std::get_if<Sphere>(&collider.geometry)) {
            wires.ball(sphere->center, sphere->radius);
        } else if (plane != nullptr && !plane->size) {
            const Vec3 target = outline.pose_at(0).to_local(view.eye + view.target_depth * view.forward);
            wires.grid(*plane, target, view.height_at(view.target_depth));
        } else {
            wires.faces(std::visit([](const auto& shape) { return shape.facets(); }, collider.geometry));
        }
        Bounds bounds;
        for (const auto& [from, to] : outline.lines) bounds.grow(from);
        if (!bounds.empty()) outline.anchor = bounds.center();
    }
    return outlines;
}

}  // namespace plume::preview
