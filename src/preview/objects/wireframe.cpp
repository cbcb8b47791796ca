#include "preview/objects/wireframe.h"

#include <numbers>
#include <set>

#include "geometry/triangle_mesh.h"

namespace plume::preview {

namespace {

constexpr size_t max_faces = 1500;

struct ShapeVisitor {
    Wireframe& wireframe;

    void operator()(const PointShape& /*point*/) const {}
    void operator()(const DiscShape& disc) const { wireframe.add_circle(Vec3(0.0), {0, 1, 0}, disc.radius); }
    void operator()(const RingShape& ring) const {
        wireframe.add_circle(Vec3(0.0), glm::normalize(ring.normal), ring.radius);
    }
    void operator()(const SphereShape& sphere) const { wireframe.add_sphere(Vec3(0.0), sphere.radius); }
    void operator()(const BoxShape& box) const { wireframe.add_box({-0.5 * box.size, 0.5 * box.size}); }
    void operator()(const LineShape& line) const { wireframe.add_polyline(line.points); }
    void operator()(const ConeShape& cone) const {
        wireframe.add_circle(Vec3(0.0), {0, 1, 0}, cone.radius);
        for (const Vec3& side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)})
            wireframe.add_line(cone.radius * side, {0, cone.height, 0});
    }
    void operator()(const ImageShape& image) const { (*this)(BoxShape{image.picture().bounds().size()}); }
    void operator()(const TextShape& text) const { (*this)(BoxShape{text.picture().bounds().size()}); }
    void operator()(const ModelSurface& model) const { wireframe.add_faces(model.facets()); }
    void operator()(const MeshShape& shape) const {
        const TriangleMesh& mesh = *shape.file.mesh;
        Facets faces;
        for (const auto& [a, b, c] : mesh.triangles)
            faces.push_back(Facet::triangle(shape.scale * mesh.points[a], shape.scale * mesh.points[b],
                                            shape.scale * mesh.points[c]));
        wireframe.add_faces(faces);
    }
};

}  // namespace

std::vector<Vec3> circle_points(const Vec3& center, const Vec3& normal, double radius, int segments) {
    const Vec3 tangent = radius * tangent_to(normal);
    std::vector<Vec3> points;
    for (int index = 0; index <= segments; ++index) {
        const double angle = 2 * std::numbers::pi * index / segments;
        points.push_back(center + tangent * std::cos(angle) + glm::cross(normal, tangent) * std::sin(angle));
    }
    return points;
}

void Wireframe::add_line(const Vec3& from, const Vec3& to) {
    lines.emplace_back(from, to);
    bounds.grow(from);
    bounds.grow(to);
}

void Wireframe::add_polyline(std::span<const Vec3> points) {
    for (size_t end = 1; end < points.size(); ++end) add_line(points[end - 1], points[end]);
}

void Wireframe::add_arrow(const Vec3& from, const Vec3& to) {
    const Vec3 direction = normalize_or(to - from, {0, 1, 0});
    const Vec3 side = 0.05 * glm::distance(from, to) * tangent_to(direction);
    add_line(from, to);
    for (const Vec3& barb : {side, -side, glm::cross(direction, side), glm::cross(side, direction)})
        add_line(to, glm::mix(from, to, 0.85) + barb);
}

void Wireframe::add_circle(const Vec3& center, const Vec3& normal, double radius) {
    constexpr int segments = 64;
    add_polyline(circle_points(center, normal, radius, segments));
}

void Wireframe::add_sphere(const Vec3& center, double radius) {
    for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) add_circle(center, axis, radius);
}

void Wireframe::add_box(const Bounds& box) {
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        const auto at = [&](int bits) { return glm::mix(box.min, box.max, glm::bvec3(bits & 1, bits & 2, bits & 4)); };
        for (const int axis : {1, 2, 4}) {
            if ((corner & axis) == 0) add_line(at(corner), at(corner | axis));
        }
    }
}

void Wireframe::add_faces(const Facets& faces) {
    std::set<std::array<double, 6>> edges;  // Adjacent faces share edges; each is drawn once.
    for (size_t index = 0; index < faces.size(); index += faces.size() / max_faces + 1) {
        const Facet& face = faces[index];
        for (size_t corner = 0; corner < face.vertex_count; ++corner) {
            const Vec3& from = face.vertices[corner];
            const Vec3& to = face.vertices[(corner + 1) % face.vertex_count];
            const std::array forward_edge{from.x, from.y, from.z, to.x, to.y, to.z};
            const std::array reverse_edge{to.x, to.y, to.z, from.x, from.y, from.z};
            if (edges.insert(std::min(forward_edge, reverse_edge)).second) add_line(from, to);
        }
    }
}

void Wireframe::add_grid(const Plane& plane, const Vec3& focus, double half_extent) {
    constexpr int half_count = 6;
    const Vec3 normal = glm::normalize(plane.normal);
    const Vec3 center = focus - normal * glm::dot(focus - plane.center, normal);
    const Vec3 tangent = half_extent * tangent_to(normal);
    const Vec3 bitangent = glm::cross(normal, tangent);
    for (int line = -half_count; line <= half_count; ++line) {
        const double fraction = static_cast<double>(line) / half_count;
        add_line(center + fraction * tangent - bitangent, center + fraction * tangent + bitangent);
        add_line(center + fraction * bitangent - tangent, center + fraction * bitangent + tangent);
    }
}

void Wireframe::add_shape(const Shape& shape) {
    std::visit(ShapeVisitor{*this}, shape);
}

}  // namespace plume::preview
