#include "preview/objects/transformable.h"

#include <glm/gtc/quaternion.hpp>

#include "preview/objects/keyframes.h"
#include "preview/objects/scene_objects.h"
#include "preview/rounding.h"
#include "scene/describe.h"
#include "scene/scene.h"

namespace plume::preview {

namespace {

bool is_set(const VectorValue* value) {
    return value != nullptr && *value != VectorValue();
}

/// Sets the frames for something that `position` and `rotation` place, within `attach`.
void bind_motion(Transformable& object, VectorValue& position, VectorValue* rotation, const Attachment& attach) {
    object.position = &position;
    object.rotation = rotation;
    object.frame = attach.at(object.time);
    object.inner =
        object.frame * Pose{euler_rotation(rotation != nullptr ? value_at(*rotation, object.time) : Vec3(0.0)),
                            object.unit * value_at(position, object.time)};
}

void bind_shape(Transformable& object, Shape& shape) {
    if (auto* box = std::get_if<BoxShape>(&shape)) {
        object.size = &box->size;
        object.is_box = true;
    } else if (!std::holds_alternative<PointShape>(shape)) {
        object.lengths = slot(shape);
    }
    if (auto* line = std::get_if<LineShape>(&shape)) object.points = &line->points;
}

template <class Geometry>
void bind_geometry(Transformable& object, Geometry& geometry) {
    if constexpr (requires { geometry.center; }) object.center = &geometry.center;
    if constexpr (requires { geometry.position; }) {
        object.center = &geometry.position;
        object.angles = &geometry.rotation;
        object.size = &geometry.scale;
    }
    if constexpr (requires { geometry.size.z; }) object.size = &geometry.size;
    if constexpr (requires { geometry.radius; }) object.lengths = slot(geometry.radius, length_limits);
    if constexpr (requires { geometry.axis; }) object.direction = &geometry.axis;
    if constexpr (requires { geometry.points; }) object.points = &geometry.points;
    if constexpr (requires { geometry.path; }) object.points = &geometry.path;
    if constexpr (std::is_same_v<Geometry, Plane>) {
        geometry.size ? void(object.lengths = slot(*geometry.size, length_limits))
                      : void(object.direction = &geometry.normal);
    }
    object.is_box = std::is_same_v<Geometry, Box> || std::is_same_v<Geometry, Air>;
}

template <class Variant>
void bind_solid(Transformable& object, Variant& geometry, RigidMotion& motion, const RigidMotion& loaded) {
    bind_motion(object, motion.offset, &motion.rotation, loaded.attach);
    object.inner = AnimatedTransform(loaded).at(object.time);
    object.pivot = &motion.pivot;
    std::visit([&](auto& shape) { bind_geometry(object, shape); }, geometry);

    Bounds bounds;
    if (object.points != nullptr) std::ranges::for_each(*object.points, [&](const Vec3& point) { bounds.grow(point); });
    object.origin = object.center != nullptr ? *object.center : bounds.empty() ? Vec3(0.0) : bounds.center();
    // A rock's centre seeds its shape, so it is moved by its offset.
    if (std::visit([](const auto& shape) { return shape.type; }, geometry) == Rock::type) object.center = nullptr;
}

void bind_force(Transformable& object, Force& force, const Force& loaded) {
    object.frame = object.inner = loaded.attach.at(object.time);
    if (auto* air = std::get_if<Air>(&force.kind); air != nullptr && std::exchange(air->fit, std::nullopt)) {
        const Air& fitted = std::get<Air>(loaded.kind);
        const auto unscale = [&](const auto& length) { return round_to_digits(length / object.unit, 3); };
        air->center = unscale(fitted.center);
        air->size = unscale(fitted.size);
        air->cell = unscale(fitted.cell);
    }
    std::visit(
        [&]<class Kind>(Kind& kind) {
            if constexpr (std::is_same_v<Kind, Goal>) {
                bind_motion(object, kind.position, &kind.rotation, loaded.attach);
                bind_shape(object, kind.shape);
            } else if constexpr (std::is_same_v<Kind, Gravity>) {
                object.direction = &kind.acceleration;
            } else if constexpr (std::is_same_v<Kind, Wind>) {
                object.direction = &kind.velocity;
            } else {
                bind_geometry(object, kind);
            }
        },
        force.kind);
}

void bind_region(Transformable& object, Region& region, const Force& loaded) {
    bind_motion(object, region.center, nullptr,
                loaded.region && loaded.region->attach.frame ? loaded.region->attach : loaded.attach);
    object.is_box = region.size.has_value();
    if (region.size) {
        object.size = &*region.size;
    } else if (region.radius) {
        object.lengths = slot(*region.radius, extent_limits);
    }
}

void bind_source(Transformable& object, AirSource& source, const AirSource& loaded) {
    if (source.particles) return;
    bind_motion(object, source.position, &source.rotation, loaded.attach);
    source.shape ? bind_shape(object, *source.shape) : void(object.lengths = slot(source.radius, extent_limits));
}

template <class Light>
void bind_light(Transformable& object, Light& light, const Light& loaded) {
    object.frame = object.inner = loaded.attach.at(object.time);
    object.center = &light.position;
    object.lengths = slot(light.radius, length_limits);
}

/// Rounds only the components that move, so that the others keep their text.
Vec3 shifted(Vec3 point, const Vec3& offset, double precision) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(offset[axis]) > 1e-6 * precision)
            point[axis] = round_to_precision(point[axis] + offset[axis], precision);
    }
    return glm::clamp(point, coordinate_limits.min, coordinate_limits.max);
}

Vec3 local_offset(const Transformable& object, const Pose& frame, const Vec3& offset) {
    return offset * frame.rotation / object.unit;
}

void move_by(const Transformable& object, const Vec3& offset, double precision, bool prefers_center) {
    if (object.center != nullptr && (prefers_center || (!is_set(object.position) && !is_set(object.rotation)))) {
        *object.center = shifted(*object.center, local_offset(object, object.inner, offset), precision);
    } else if (object.position != nullptr) {
        set_value_at(
            *object.position, object.time,
            shifted(value_at(*object.position, object.time), local_offset(object, object.frame, offset), precision));
    } else {
        for (Vec3& point : *object.points)
            point = shifted(point, local_offset(object, object.inner, offset), precision);
    }
}

Rotation rotation_by(const Vec3& turn) {
    return glm::mat3_cast(glm::angleAxis(glm::radians(glm::length(turn)), normalize_or(turn, {0, 1, 0})));
}

/// The Euler angles after a further turn. Of all that give that rotation, it takes those nearest to the plain sum, so
/// that a keyed spin can go past a full turn.
Vec3 turned(const Vec3& angles, const Vec3& turn) {
    const Rotation matrix = rotation_by(turn) * euler_rotation(angles);
    const Vec3 sum = angles + turn;
    Vec3 result = sum;
    if (const Rotation error = euler_rotation(sum) - matrix; glm::length(error[0]) + glm::length(error[1]) > 1e-6) {
        const bool is_locked = std::abs(matrix[0][2]) > 1 - 1e-9;
        const Vec3 one = glm::degrees(Vec3(
            is_locked ? std::atan2(-matrix[2][1], matrix[1][1]) : std::atan2(matrix[1][2], matrix[2][2]),
            std::asin(std::clamp(-matrix[0][2], -1.0, 1.0)), is_locked ? 0 : std::atan2(matrix[0][1], matrix[0][0])));
        const auto unwrap = [&](const Vec3& other) { return other + 360.0 * glm::round((sum - other) / 360.0); };
        const Vec3 first = unwrap(one);
        const Vec3 second = unwrap({one.x + 180, 180 - one.y, one.z + 180});
        result = glm::distance(first, sum) <= glm::distance(second, sum) ? first : second;
    }
    return round_to_precision(result, 0.1);
}

void turn_by(const Transformable& object, const Vec3& turn) {
    if (object.direction != nullptr && !is_set(object.rotation)) {
        const double precision = 1e-3 * std::max(glm::length(*object.direction), 1e-9);
        *object.direction =
            round_to_precision(rotation_by(turn * object.inner.rotation) * *object.direction, precision);
    } else if (object.angles != nullptr && !is_set(object.rotation)) {
        *object.angles = turned(*object.angles, turn * object.inner.rotation);
    } else {
        if (object.pivot != nullptr && !is_set(object.rotation)) *object.pivot = object.origin;
        set_value_at(*object.rotation, object.time,
                     turned(value_at(*object.rotation, object.time), turn * object.frame.rotation));
    }
}

double scaled(double length, double factor, Limits limits) {
    return factor == 1 ? length : std::clamp(round_to_digits(length * factor, 3), limits.min, limits.max);
}

void scale_by(const Transformable& object, const Vec3& factors) {
    for (int axis = 0; axis < 3 && object.size != nullptr; ++axis)
        (*object.size)[axis] = scaled((*object.size)[axis], factors[axis], extent_limits);
    if (!object.lengths) return;

    const auto is_length = [](Limits limits) { return limits.unit == "m" || limits.length_power == 1; };
    for_each_leaf(*object.lengths, "", [&](const Slot& leaf, const std::string& /*path*/) {
        if (const auto* number = std::get_if<NumberSlot>(&leaf.kind); number != nullptr && is_length(number->limits))
            *number->value = scaled(*number->value, factors.x, number->limits);
        if (const auto* vector = std::get_if<VectorSlot>(&leaf.kind); vector != nullptr && is_length(vector->limits)) {
            for (double& component : vector->components) component = scaled(component, factors.x, vector->limits);
        }
        if (const auto* value = std::get_if<ValueSlot>(&leaf.kind); value != nullptr && is_length(value->limits))
            set_value_at(*value->value, object.time,
                         Vec3(scaled(value_at(*value->value, object.time).x, factors.x, value->limits)));
    });
}

/// The opposite side stays where it is.
void move_side(const Transformable& object, size_t side, const Vec3& offset, double precision) {
    const auto axis = static_cast<int>(side / 2);
    const Vec3 outward = object.axes()[axis] * (side % 2 == 0 ? -1.0 : 1.0);
    double& extent = (*object.size)[axis];
    const double before = extent;
    extent = std::max(round_to_precision(extent + glm::dot(offset, outward) / object.unit, precision),
                      round_to_digits(10 * precision, 1));
    move_by(object, outward * (0.5 * (extent - before) * object.unit), precision / 10, true);
}

}  // namespace

Transformable::Transformable(Scene& draft, const Scene& loaded, ObjectId id, double at_time)
    : unit(draft.scale), time(at_time) {
    Camera& camera = draft.camera;
    Lights& lights = draft.world.lights;
    switch (id.kind) {
        case ObjectKind::camera:
            if (camera.from.empty() && !camera.orbit) bind_motion(*this, camera.position, nullptr, {});
            break;
        case ObjectKind::camera_target:
            bind_motion(*this, camera.target, nullptr, {});
            break;
        case ObjectKind::sun:
            direction = &lights.sun.direction;
            break;
        case ObjectKind::hearth:
            if (lights.hearth && loaded.world.lights.hearth)
                bind_light(*this, *lights.hearth, *loaded.world.lights.hearth);
            break;
        case ObjectKind::lamp:
            bind_light(*this, lights.points[id.index], loaded.world.lights.points[id.index]);
            break;
        case ObjectKind::effect: {
            Effect& effect = draft.effects[id.index];
            if (effect.count) break;  // expressions place its copies, and a drag would replace those
            bind_motion(*this, effect.motion.offset, &effect.motion.rotation,
                        loaded.effects[first_copy_of(draft, id.index)].motion.attach);
            lengths = slot(effect.scale, {1e-4, 1e4, "", 1});
            break;
        }
        case ObjectKind::emitter: {
            Emitter& emitter = draft.emitters[id.index].emitter;
            if (emitter.parent || emitter.in_flame) break;
            bind_motion(*this, emitter.position, &emitter.rotation, loaded.emitters[id.index].emitter.attach);
            bind_shape(*this, emitter.shape);
            break;
        }
        case ObjectKind::force:
            bind_force(*this, draft.forces[id.index], loaded.forces[id.index]);
            break;
        case ObjectKind::region:
            if (std::optional<Region>& region = draft.forces[id.index].region)
                bind_region(*this, *region, loaded.forces[id.index]);
            break;
        case ObjectKind::source:
            bind_source(*this, std::get<Air>(draft.forces[id.index].kind).sources[id.source],
                        std::get<Air>(loaded.forces[id.index].kind).sources[id.source]);
            break;
        case ObjectKind::collider: {
            Collider& collider = draft.colliders[id.index].collider;
            bind_solid(*this, collider.geometry, collider.motion, loaded.colliders[id.index].collider.motion);
            break;
        }
        case ObjectKind::prop: {
            Prop& prop = draft.world.props[id.index];
            bind_solid(*this, prop.geometry, prop.motion, loaded.world.props[id.index].motion);
            break;
        }
        case ObjectKind::model: {
            ModelInstance& model = draft.models[id.index];
            bind_motion(*this, model.position, &model.rotation, {});
            size = &model.scale;
        }
    }
}

bool Transformable::is_animated() const {
    return (position != nullptr && is_keyed(*position)) || (rotation != nullptr && is_keyed(*rotation));
}

Vec3 Transformable::turning_point(const Vec3& marker) const {
    return pivot != nullptr && is_set(rotation) ? inner.to_world(unit * *pivot) : marker;
}

Vec3 Transformable::point(size_t index) const {
    return inner.to_world(unit * (*points)[index]);
}

Vec3 Transformable::side(size_t index) const {
    const auto axis = static_cast<int>(index / 2);
    Vec3 local = center != nullptr ? *center : Vec3(0.0);
    local[axis] += (index % 2 == 0 ? -0.5 : 0.5) * (*size)[axis];
    return inner.to_world(unit * local);
}

Rotation Transformable::axes() const {
    return inner.rotation * euler_rotation(angles != nullptr ? *angles : Vec3(0.0));
}

void Transformable::apply(const Manipulation& manipulation) const {
    const auto& [kind, amount, index, world_precision] = manipulation;
    const double precision = world_precision / unit;
    if (amount == Vec3(kind == Manipulation::Kind::scale ? 1.0 : 0.0)) return;
    switch (kind) {
        case Manipulation::Kind::move:
            return move_by(*this, amount, precision, false);
        case Manipulation::Kind::turn:
            return turn_by(*this, amount);
        case Manipulation::Kind::scale:
            return scale_by(*this, amount);
        case Manipulation::Kind::move_side:
            return move_side(*this, index, amount, precision);
        case Manipulation::Kind::move_point:
            (*points)[index] = shifted((*points)[index], local_offset(*this, inner, amount), precision);
    }
}

}  // namespace plume::preview
