#include "preview/objects/gizmo.h"

#include "preview/objects/wireframe.h"
#include "preview/rounding.h"

namespace plume::preview {

namespace {

using HandleKind = Handle::Kind;

/// A path with more points than this is edited in the inspector.
constexpr size_t max_point_handles = 200;
constexpr int ring_segments = 48;

struct HandleMaker {
    const ScreenProjection& projection;
    double length;  ///< In metres.
    std::vector<Handle> handles;

    /// The cosine between an axis and the line of sight.
    double facing(const Vec3& point, const Vec3& axis) const {
        return std::abs(glm::dot(projection.ray_through(projection.to_screen(point)).direction, axis));
    }

    void add_axes(HandleKind kind, const Vec3& origin, const Rotation& axes) {
        for (int axis = 0; axis < 3; ++axis) {
            if (facing(origin, axes[axis]) < 0.985)
                handles.push_back({kind,
                                   origin,
                                   axes[axis],
                                   static_cast<size_t>(axis),
                                   {origin + 0.15 * length * axes[axis], origin + length * axes[axis]}});
        }
    }

    void add_move(const Vec3& origin) {
        const Rotation axes(1.0);
        handles.push_back({HandleKind::free, origin, projection.view.forward, 0, {origin}});
        add_axes(HandleKind::arrow, origin, axes);
        for (int axis = 0; axis < 3; ++axis) {
            if (facing(origin, axes[axis]) < 0.25) continue;
            const Vec3 u = length * axes[(axis + 1) % 3];
            const Vec3 v = length * axes[(axis + 2) % 3];
            const Vec3 corner = origin + 0.3 * (u + v);
            handles.push_back({HandleKind::plane,
                               origin,
                               axes[axis],
                               static_cast<size_t>(axis),
                               {corner, corner + 0.2 * u, corner + 0.2 * (u + v), corner + 0.2 * v, corner}});
        }
    }

    void add_rings(const Vec3& origin) {
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 normal = Rotation(1.0)[axis];
            handles.push_back({HandleKind::ring, origin, normal, static_cast<size_t>(axis),
                               circle_points(origin, normal, 0.9 * length, ring_segments)});
        }
    }

    void add_sides(const Transformable& object) {
        for (size_t side = 0; side < 6; ++side) {
            const Vec3 axis = object.axes()[static_cast<int>(side / 2)];
            if (facing(object.side(side), axis) < 0.985)
                handles.push_back({HandleKind::side, object.side(side), axis, side, {object.side(side)}});
        }
    }

    void add_scale(const Transformable& object, const Vec3& origin) {
        if (object.size != nullptr && !object.is_box) add_axes(HandleKind::scale_axis, origin, object.axes());
        const Vec3& forward = projection.view.forward;
        handles.push_back(
            {HandleKind::scale_all, origin, forward, 0, circle_points(origin, forward, 0.6 * length, ring_segments)});
    }
};

double snapped(double value, double step) {
    return step * std::round(value / step);
}

}  // namespace

std::vector<Handle> make_handles(const Transformable& object, const Vec3& marker, Tool tool,
                                 const ScreenProjection& projection, double pixels) {
    HandleMaker maker{projection, pixels * projection.metres_per_pixel(marker)};
    // What cannot move, such as the sun, is turned with any tool.
    if (object.can_turn() && (tool == Tool::turn || !object.can_move())) {
        maker.add_rings(object.turning_point(marker));
    } else if (object.can_scale() && tool == Tool::scale) {
        maker.add_scale(object, marker);
    } else if (object.can_move()) {
        maker.add_move(marker);
    }

    const bool is_air = object.is_box && object.position == nullptr;
    if (object.is_box && (tool == Tool::scale || is_air)) maker.add_sides(object);
    const size_t points = object.points != nullptr && tool == Tool::move ? object.points->size() : 0;
    for (size_t index = 0; index < std::min(points, max_point_handles); ++index)
        maker.handles.push_back(
            {HandleKind::point, object.point(index), projection.view.forward, index, {object.point(index)}});

    std::erase_if(maker.handles, [&](const Handle& handle) { return !projection.is_in_front(handle.origin); });
    return maker.handles;
}

const Handle* handle_at(std::span<const Handle> handles, const ScreenProjection& projection, Vec2 pixel, double reach) {
    const Handle* nearest = nullptr;
    double min_score = infinity;
    for (const Handle& handle : handles) {
        const std::vector<Vec3>& outline = handle.outline;
        double distance = glm::distance(projection.to_screen(outline[0]), pixel);
        for (size_t end = 1; end < outline.size(); ++end)
            distance = std::min(distance, projection.distance_to_line(pixel, outline[end - 1], outline[end]));
        const double score = distance + (outline.size() == 1 ? 0 : reach) + 0.1 * static_cast<int>(handle.kind);
        if (distance > reach || score >= min_score) continue;
        min_score = score;
        nearest = &handle;
    }
    return nearest;
}

HandleDrag::HandleDrag(Handle handle, const ScreenProjection& projection, Vec2 start)
    : handle_(std::move(handle)), projection_(projection), start_(start), last_(start) {}

double HandleDrag::grid_step() const {
    return nice_step(projection_.metres_per_pixel(handle_.origin) * projection_.height / 40);
}

std::optional<Vec3> HandleDrag::grabbed_point(Vec2 pixel, bool is_level) const {
    const auto& [kind, origin, direction, index, outline] = handle_;
    if (kind == HandleKind::plane) return projection_.point_on_plane(pixel, origin, direction);
    if (kind == HandleKind::free || kind == HandleKind::point)
        return projection_.point_on_plane(pixel, origin, is_level ? Vec3(0, 1, 0) : direction);

    // Along an axis: in the plane through it that best faces the eye.
    const Vec3 sight = projection_.ray_through(projection_.to_screen(origin)).direction;
    const std::optional<Vec3> hit =
        projection_.point_on_plane(pixel, origin, normalize_or(sight - direction * glm::dot(sight, direction), sight));
    return hit ? std::optional(origin + direction * glm::dot(*hit - origin, direction)) : std::nullopt;
}

Vec3 HandleDrag::offset_to(Vec2 pixel, Modifiers modifiers) {
    const std::optional<Vec3> from = grabbed_point(start_, modifiers.is_level);
    const std::optional<Vec3> to = grabbed_point(pixel, modifiers.is_level);
    if (from && to) offset_ = *to - *from;

    Vec3 offset = offset_;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(offset[axis]) < 1e-3 * projection_.metres_per_pixel(handle_.origin)) {
            offset[axis] = 0;
        } else if (modifiers.snaps) {
            offset[axis] = snapped(handle_.origin[axis] + offset[axis], grid_step()) - handle_.origin[axis];
        }
    }
    return offset;
}

/// The angle that the mouse has swept round the centre, which may pass a full turn.
double HandleDrag::angle_to(Vec2 pixel, bool snaps) {
    const Vec2 center = projection_.to_screen(handle_.origin);
    const Vec3 sight = projection_.ray_through(center).direction;
    const Vec2 from = std::exchange(last_, pixel) - center;
    const Vec2 to = pixel - center;
    if (const double facing = glm::dot(sight, handle_.direction); std::abs(facing) > 0.3) {
        degrees_ +=
            std::copysign(1.0, facing) * glm::degrees(std::atan2(from.x * to.y - from.y * to.x, glm::dot(from, to)));
    } else {  // A ring that is seen edge-on rolls under the mouse.
        const Vec3 near_side = glm::cross(sight, handle_.direction) * glm::distance(handle_.outline[0], handle_.origin);
        const Vec2 travel = projection_.to_screen(handle_.origin + near_side) - center;
        degrees_ += glm::degrees(glm::dot(to - from, travel) / glm::dot(travel, travel));
    }
    return snapped(degrees_, snaps ? 15 : 1);
}

double HandleDrag::factor_to(Vec2 pixel, bool snaps) const {
    const Vec2 center = projection_.to_screen(handle_.origin);
    const Vec2 arm = start_ - center;
    const double factor = glm::dot(pixel - center, arm) / std::max(glm::dot(arm, arm), 1.0);
    const double step = snaps ? 0.1 : 0.01;
    return std::max(round_to_precision(factor, step), step);
}

Manipulation HandleDrag::update(Vec2 pixel, Modifiers modifiers) {
    using Kind = Manipulation::Kind;
    if (handle_.kind == HandleKind::ring) return {Kind::turn, handle_.direction * angle_to(pixel, modifiers.snaps)};
    if (handle_.kind == HandleKind::scale_all) return {Kind::scale, Vec3(factor_to(pixel, modifiers.snaps))};
    if (handle_.kind == HandleKind::scale_axis) {
        Vec3 factors(1.0);
        factors[static_cast<int>(handle_.index)] = factor_to(pixel, modifiers.snaps);
        return {Kind::scale, factors};
    }
    const Kind kind = handle_.kind == HandleKind::point  ? Kind::move_point
                      : handle_.kind == HandleKind::side ? Kind::move_side
                                                         : Kind::move;
    return {kind, offset_to(pixel, modifiers), handle_.index, 2 * projection_.metres_per_pixel(handle_.origin)};
}

}  // namespace plume::preview
