#include "sim/air/sources/source_size.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/model/animated_surface.h"
#include "geometry/rigid_motion.h"
#include "geometry/triangle_mesh.h"
#include "sim/air/sources/swept_shape.h"
#include "sim/simulation_setup.h"

namespace plume::air {
namespace {

using std::numbers::pi;

/// Flames along a curve rise apart from each other, so its length counts only as a strip of this aspect ratio.
constexpr double strip_aspect = 16;
/// A burning wall's flames are about as tall as those of a pool of this fraction of its area.
constexpr double upright_fraction = 0.25;

/// Projected along a unit direction in the box's own frame.
double projected_box_area(const Vec3& size, const Vec3& direction) {
    return glm::dot(glm::abs(direction), Vec3(size.y * size.z, size.x * size.z, size.x * size.y));
}

double strip_area(double extent) {
    return extent * extent / strip_aspect;
}

double projected_mesh_area(const MeshShape& shape, const Vec3& up) {
    const TriangleMesh& mesh = *shape.file.mesh;
    Vec2 facing(0.0);
    double total = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3 area = 0.5 * glm::cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]);
        facing[glm::dot(area, up) > 0 ? 0 : 1] += std::abs(glm::dot(area, up));
        total += glm::length(area);
    }
    // Exact for a convex mesh or a height field. Half of a closed mesh's surface faces any one way.
    return std::max({facing.x, facing.y, 0.5 * upright_fraction * total}) * shape.scale * shape.scale;
}

double burning_area(const Shape& shape, const Vec3& up) {
    if (const auto* model = std::get_if<ModelSurface>(&shape))
        return burning_area(MeshShape{.file = {model->node, model->surface->start_mesh()}}, up);
    const Vec3 size = shape_bounds(shape).size();
    const double largest_box_face = max_component(Vec3(size.y * size.z, size.x * size.z, size.x * size.y));
    const double box_area = std::max(projected_box_area(size, up), upright_fraction * largest_box_face);
    if (const auto* sphere = std::get_if<SphereShape>(&shape)) return pi * sphere->radius * sphere->radius;
    if (const auto* mesh = std::get_if<MeshShape>(&shape)) return std::min(projected_mesh_area(*mesh, up), box_area);
    if (const auto* disc = std::get_if<DiscShape>(&shape))
        return pi * disc->radius * disc->radius * std::max(std::abs(up.y), upright_fraction);
    if (const auto* cone = std::get_if<ConeShape>(&shape)) {
        const double from_side = cone->radius * cone->height * glm::length(Vec2(up.x, up.z));
        return std::max(pi * cone->radius * cone->radius * std::abs(up.y), from_side);
    }
    if (const auto* ring = std::get_if<RingShape>(&shape)) return strip_area(ring->spokes > 0 ? 0 : pi * ring->radius);
    if (std::holds_alternative<BoxShape>(shape) && box_area > 0) return box_area;
    return strip_area(max_component(size));
}

}  // namespace

double source_width(const AirSource& source, double cell) {
    constexpr double min_cells = 2;
    if (!source.shape) return std::max(2 * source.radius.bounds().max.x, min_cells * cell);
    const Vec3 up = Vec3(0, 1, 0) * source.attach.at(0).rotation * euler_rotation(Spline(source.rotation).at(0));
    return std::max(2 * std::sqrt(burning_area(*source.shape, up) / pi), min_cells * cell);
}

Bounds source_bounds(const SimulationSetup& setup, const AirSource& source) {
    if (source.particles) {
        const auto emitter = std::ranges::find(setup.emitters, *source.particles, &Emitter::name);
        if (emitter == setup.emitters.end() || emitter->parent || emitter->in_flame) return {};
        return emitter->world_path().bounds().padded(source.radius.bounds().max.x);
    }
    if (source.attach.frame) {
        AirSource unattached = source;
        unattached.attach = {};
        return AnimatedTransform({.attach = source.attach}).sampled_bounds(source_bounds(setup, unattached));
    }
    const Bounds path = source.position.bounds();
    if (!source.shape) return path.padded(source.radius.bounds().max.x);
    const Bounds local = shape_bounds(*source.shape);
    if (source.rotation.curve) return path.padded(glm::length(glm::max(-local.min, local.max)));
    const Bounds rotated = transformed_bounds(local, {euler_rotation(source.rotation.min), Vec3(0.0)});
    return {path.min + rotated.min, path.max + rotated.max};
}

}  // namespace plume::air
