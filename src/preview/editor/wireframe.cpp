#include "preview/editor/wireframe.h"

#include <numbers>
#include <set>

#include "geometry/triangle_mesh.h"
#include "scene/scene.h"
#include "stage/view.h"

namespace plume::preview {
namespace {

/// Per wireframe. A denser mesh shows an evenly spaced subset of its faces.
constexpr size_t max_faces = 1500;

/// Appends line segments for primitives and, as a visitor, for each emitter shape.
struct WireframeBuilder {
    std::vector<std::pair<Vec3, Vec3>>& lines;

    void add_circle(const Vec3& center, const Vec3& normal, double radius) const {
        constexpr int segments = 64;
        const Vec3 tangent = radius * tangent_to(normal);
        const auto at = [&](int segment) {
            const double angle = 2 * std::numbers::pi * segment / segments;
            return center + tangent * std::cos(angle) + glm::cross(normal, tangent) * std::sin(angle);
        };
        for (int segment = 0; segment < segments; ++segment) lines.emplace_back(at(segment), at(segment + 1));
    }
    void add_sphere(const Vec3& center, double radius) const {
        for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) add_circle(center, axis, radius);
        for (const double side : {-0.6, 0.6}) add_circle(center + Vec3(0, side * radius, 0), {0, 1, 0}, 0.8 * radius);
    }
    void add_faces(const Facets& polygons) const {
        std::set<std::array<double, 6>> edges;  // Adjacent faces share edges; each is drawn once.
        for (size_t index = 0; index < polygons.size(); index += 1 + polygons.size() / max_faces) {
            const Facet& polygon = polygons[index];
            for (size_t corner = 0; corner < polygon.vertex_count; ++corner) {
                const Vec3& from = polygon.vertices[corner];
                const Vec3& to = polygon.vertices[(corner + 1) % polygon.vertex_count];
                const std::array forward_edge{from.x, from.y, from.z, to.x, to.y, to.z};
                const std::array reverse_edge{to.x, to.y, to.z, from.x, from.y, from.z};
                if (edges.insert(std::min(forward_edge, reverse_edge)).second) lines.emplace_back(from, to);
            }
        }
    }
    void add_grid(const Plane& plane, const Vec3& focus, double half_extent) const {
        constexpr int half_count = 6;
        const Vec3 normal = glm::normalize(plane.normal);
        const Vec3 center = focus - normal * glm::dot(focus - plane.center, normal);
        const Vec3 tangent = half_extent * tangent_to(normal);
        const Vec3 bitangent = glm::cross(normal, tangent);
        for (int line = -half_count; line <= half_count; ++line) {
            const double fraction = static_cast<double>(line) / half_count;
            lines.emplace_back(center + fraction * tangent - bitangent, center + fraction * tangent + bitangent);
            lines.emplace_back(center + fraction * bitangent - tangent, center + fraction * bitangent + tangent);
        }
    }

    void operator()(const PointShape& /*point*/) const {}
    void operator()(const DiscShape& disc) const { add_circle(Vec3(0.0), {0, 1, 0}, disc.radius); }
    void operator()(const RingShape& ring) const { add_circle(Vec3(0.0), glm::normalize(ring.normal), ring.radius); }
    void operator()(const SphereShape& sphere) const { add_sphere(Vec3(0.0), sphere.radius); }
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
        add_circle(Vec3(0.0), {0, 1, 0}, cone.radius);
        for (const Vec3& side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
            lines.emplace_back(cone.radius * side, Vec3(0, cone.height, 0));
        }
    }
    void operator()(const ImageShape& image) const { (*this)(BoxShape{image.picture().bounds().size()}); }
    void operator()(const TextShape& text) const { (*this)(BoxShape{text.picture().bounds().size()}); }
    void operator()(const ModelSurface& model) const { add_faces(model.facets()); }
    void operator()(const MeshShape& shape) const {
        const TriangleMesh& mesh = *shape.file.mesh;
        Facets polygons;
        for (const auto& [a, b, c] : mesh.triangles) {
            polygons.push_back(Facet::triangle(shape.scale * mesh.points[a], shape.scale * mesh.points[b],
                                               shape.scale * mesh.points[c]));
        }
        add_faces(polygons);
    }
};

/// Collapses a random range to its midpoint.
VectorValue range_midpoint(VectorValue value) {
    value.min = value.max = 0.5 * (value.min + value.max);
    return value;
}

}  // namespace

std::vector<Wireframe> emitter_wireframes(const Scene& scene) {
    std::vector<Wireframe> wireframes;
    for (const auto& [emitter, look] : scene.emitters) {
        Wireframe& wireframe = wireframes.emplace_back();
        if (emitter.parent) continue;
        wireframe.name = emitter.name;
        wireframe.motion = {range_midpoint(emitter.position), range_midpoint(emitter.rotation), Vec3(0.0),
                            emitter.attach};
        std::visit(WireframeBuilder{wireframe.lines}, emitter.shape);
    }
    return wireframes;
}

std::vector<Wireframe> collider_wireframes(const Scene& scene) {
    const View view(scene.camera, scene.output.size, 0);
    std::vector<Wireframe> wireframes;
    for (const SceneCollider& entry : scene.colliders) {
        Collider collider = entry.collider;
        collider.simplify_model();
        Wireframe& wireframe = wireframes.emplace_back(Wireframe{.name = collider.name, .motion = collider.motion});
        const WireframeBuilder builder{wireframe.lines};
        const auto* plane = std::get_if<Plane>(&collider.geometry);
        if (const auto* sphere = std::get_if<Sphere>(&collider.geometry)) {
            builder.add_sphere(sphere->center, sphere->radius);
        } else if (plane != nullptr && !plane->size) {
            const Vec3 target = wireframe.transform_at(0).to_local(view.eye + view.target_depth * view.forward);
            builder.add_grid(*plane, target, view.height_at(view.target_depth));
        } else {
            builder.add_faces(std::visit([](const auto& shape) { return shape.facets(); }, collider.geometry));
        }
        Bounds bounds;
        for (const auto& [from, to] : wireframe.lines) bounds.grow(from);
        if (!bounds.empty()) wireframe.label_anchor = bounds.center();
    }
    return wireframes;
}

}  // namespace plume::preview
