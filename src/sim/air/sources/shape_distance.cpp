#include "sim/air/sources/shape_distance.h"

#include "core/math/portable_math.h"
#include "geometry/model/animated_surface.h"
#include "geometry/triangle_mesh.h"
#include "sim/air/limits.h"
#include "sim/air/sources/mesh_distance.h"

#define HWY_TARGET_INCLUDE "sim/air/sources/shape_distance.cpp"
#include "core/simd/lanes-inl.h"
// Only after lanes-inl.h.
#include "sim/air/sources/distance_functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void primitive_distances(const Shape& shape, const Column3& points, size_t count, Column& distances) {
    const auto for_each_point = [&](const auto& distance_of) HWY_ATTR {
        for (size_t row = 0; row < count; row += lanes) store(distance_of(load(points, row)), distances, row);
    };
    if (const auto* sphere = std::get_if<SphereShape>(&shape)) {
        for_each_point([&](const Floats3& point) HWY_ATTR {
            const Floats distance = length_of(point) - broadcast(static_cast<float>(sphere->radius));
            return sphere->surface ? hn::Abs(distance) : distance;
        });
    } else if (const auto* box = std::get_if<BoxShape>(&shape)) {
        const glm::vec3 half_size(0.5 * box->size);
        for_each_point([&](const Floats3& point) HWY_ATTR { return distance_to_box(point, half_size); });
    } else if (const auto* disc = std::get_if<DiscShape>(&shape)) {
        const auto radius = static_cast<float>(disc->radius);
        for_each_point([&](const Floats3& point) HWY_ATTR { return distance_to_disc(point, radius); });
    } else if (const auto* ring = std::get_if<RingShape>(&shape)) {
        const glm::vec3 normal(glm::normalize(ring->normal));
        const auto radius = static_cast<float>(ring->radius);
        for_each_point([&](const Floats3& point) HWY_ATTR { return distance_to_ring(point, normal, radius); });
    } else {
        const auto& cone = std::get<ConeShape>(shape);
        const glm::vec2 size(cone.radius, cone.height);
        for_each_point([&](const Floats3& point)
                           HWY_ATTR { return distance_to_cone(point, size.x, size.y, !cone.surface); });
    }
}

void lower_to_segment(const air::ShapeDistance::Segment& segment, const Column3& points, size_t count,
                      Column& distances) {
    const SegmentDistance distance_of(segment.from, segment.to);
    for (size_t row = 0; row < count; row += lanes)
        store(hn::Min(load(distances, row), distance_of(load(points, row))), distances, row);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
HWY_EXPORT(primitive_distances);
HWY_EXPORT(lower_to_segment);
}  // namespace plume

namespace plume::air {
namespace {

/// In cells: a little more than the furthest that a surface, a curve and a point can be from every cell centre.
constexpr std::array<double, 3> min_half_thickness_cells{0.5, 0.75, min_source_radius_cells};

std::vector<ShapeDistance::Segment> segments_of(const Shape& shape) {
    std::vector<ShapeDistance::Segment> segments;
    if (std::holds_alternative<PointShape>(shape)) segments.push_back({Vec3(0.0), Vec3(0.0)});
    if (const auto* line = std::get_if<LineShape>(&shape)) {
        for (size_t end = 1; end < line->points.size(); ++end)
            segments.push_back({line->points[end - 1], line->points[end]});
    }
    if (const auto* ring = std::get_if<RingShape>(&shape)) {
        const Vec3 axis = glm::normalize(ring->normal);
        const Vec3 tangent = ring->radius * tangent_to(axis);
        for (int64_t spoke = 0; spoke < ring->spokes; ++spoke) {
            const double turn = static_cast<double>(spoke) / static_cast<double>(ring->spokes);
            const Vec3 point =
                tangent * portable::cos_turns(turn) + glm::cross(tangent, axis) * portable::sin_turns(turn);
            segments.push_back({point, point});
        }
    }
    return segments;
}

double inradius_of(const Shape& shape) {
    if (const auto* sphere = std::get_if<SphereShape>(&shape)) return sphere->surface ? 0 : sphere->radius;
    if (const auto* box = std::get_if<BoxShape>(&shape)) return -0.5 * max_component(-box->size);
    const auto* cone = std::get_if<ConeShape>(&shape);
    if (cone == nullptr || cone->surface || cone->radius == 0) return 0;
    return cone->radius * cone->height / (cone->radius + glm::length(Vec2(cone->radius, cone->height)));
}

/// Along how many axes it is thin on the scale of a cell: at most 1 for a surface, 2 for a curve and 3 for a point.
int thin_dimensions(const Shape& shape, const Bounds& bounds, double cell) {
    const glm::ivec3 is_thin(glm::lessThan(bounds.size(), Vec3(cell)));
    int dimensions = std::holds_alternative<LineShape>(shape) ? 2 : 1;
    if (const auto* ring = std::get_if<RingShape>(&shape)) dimensions = ring->spokes > 0 ? 3 : 2;
    return std::max(dimensions, is_thin.x + is_thin.y + is_thin.z);
}

}  // namespace

Bounds shape_bounds(const Shape& shape) {
    if (const auto* model = std::get_if<ModelSurface>(&shape)) return model->surface->bounds();
    if (const std::optional<Picture> picture = picture_of(shape)) return picture->bounds();
    if (const auto* sphere = std::get_if<SphereShape>(&shape)) return {Vec3(-sphere->radius), Vec3(sphere->radius)};
    if (const auto* box = std::get_if<BoxShape>(&shape)) return {-0.5 * box->size, 0.5 * box->size};
    if (const auto* disc = std::get_if<DiscShape>(&shape))
        return {{-disc->radius, 0, -disc->radius}, {disc->radius, 0, disc->radius}};
    if (const auto* cone = std::get_if<ConeShape>(&shape))
        return {{-cone->radius, 0, -cone->radius}, {cone->radius, cone->height, cone->radius}};
    if (const auto* ring = std::get_if<RingShape>(&shape)) {
        const Vec3 axis = glm::normalize(ring->normal);
        const Vec3 half_size = ring->radius * glm::sqrt(glm::max(1.0 - axis * axis, 0.0));
        return {-half_size, half_size};
    }
    Bounds bounds;
    if (const auto* mesh = std::get_if<MeshShape>(&shape)) {
        for (const Vec3& point : mesh->file.mesh->points) bounds.grow(mesh->scale * point);
    }
    for (const auto& [from, to] : segments_of(shape)) bounds.grow(Bounds{glm::min(from, to), glm::max(from, to)});
    return bounds;
}

ShapeDistance::ShapeDistance(const Shape& shape, double cell, bool is_on_wall)
    : shape_(shape),
      cell_(cell),
      is_on_wall_(is_on_wall),
      bounds_(shape_bounds(shape)),
      inradius_(inradius_of(shape)),
      min_half_thickness_(cell * min_half_thickness_cells[thin_dimensions(shape, bounds_, cell) - 1]),
      segments_(segments_of(shape)) {
    if (const auto* mesh = std::get_if<MeshShape>(&shape))
        mesh_ = std::make_shared<MeshDistance>(*mesh, 0.5 * cell, 2 * cell);
    if (segments_.empty()) return;
    std::vector<Bounds> boxes;
    boxes.reserve(segments_.size());
    for (const auto& [from, to] : segments_) boxes.push_back({glm::min(from, to), glm::max(from, to)});
    segment_bvh_.emplace(boxes);
}

const AnimatedSurface* ShapeDistance::model() const {
    const auto* model = std::get_if<ModelSurface>(&shape_);
    return model != nullptr ? model->surface.get() : nullptr;
}

bool ShapeDistance::can_be_collider() const {
    return mesh_ || inradius_ > 0 || std::holds_alternative<SphereShape>(shape_);
}

void ShapeDistance::evaluate_primitive(const Column3& points, size_t count, Column& distances) const {
    HWY_DYNAMIC_DISPATCH(primitive_distances)(shape_, points, count, distances);
}

void ShapeDistance::evaluate(const Column3& points, size_t count, const Vec3& center, double limit,
                             Column& distances) const {
    if (mesh_) return mesh_->evaluate(points, count, distances);
    if (!segment_bvh_) return evaluate_primitive(points, count, distances);
    distances.rows.fill(static_cast<float>(infinity));
    segment_bvh_->visit_near(center, limit, [&](uint32_t index) {
        HWY_DYNAMIC_DISPATCH(lower_to_segment)(segments_[index], points, count, distances);
    });
}

bool ShapeDistance::may_be_within(const Vec3& point, double distance) const {
    if (mesh_) return mesh_->surface().may_be_within(point, distance);
    return squared_distance_to(bounds_, point) <= distance * distance &&
           glm::distance(closest_point(point), point) <= distance;
}

Vec3 ShapeDistance::closest_point(const Vec3& point) const {
    if (mesh_) return *mesh_->surface().closest_point(point, infinity, cell_ / 64);
    if (segment_bvh_) {
        Vec3 closest = point;
        double distance = infinity;
        segment_bvh_->visit_near(point, distance, [&](uint32_t index) {
            const Vec3 candidate = closest_on_segment(segments_[index].from, segments_[index].to, point);
            if (glm::distance(candidate, point) >= distance) return;
            distance = glm::distance(candidate, point);
            closest = candidate;
        });
        return closest;
    }
    // Down the gradient, which comes from central differences. Row 6 is the point itself.
    static thread_local Column3 probes;
    static thread_local Column distances;
    const double step = cell_ / 64 + 1e-4 * max_component(glm::abs(point));
    for (size_t row = 0; row < 7; ++row) {
        Vec3 probe = point;
        if (row < 6) probe[static_cast<int>(row / 2)] += row % 2 == 0 ? step : -step;
        probes.set(row, probe);
    }
    evaluate_primitive(probes, 7, distances);
    const Vec3 gradient(distances[0] - distances[1], distances[2] - distances[3], distances[4] - distances[5]);
    return point - normalize_or(gradient, {0, 1, 0}) * std::max(double{distances[6]}, 0.0);
}

}  // namespace plume::air
#endif
