#include "sim/collide/solver/resting_contacts.h"

#include <numbers>

namespace plume {
namespace {

/// The displacement of a particle that friction stops within the interval, at a constant deceleration. Without the
/// `friction_impulse` (in m/s) it would have ended at `speed`.
Vec3 stopping_displacement(const Vec3& velocity, double friction_impulse, double speed, double seconds) {
    const double start = glm::length(velocity);
    const double fraction = start > 0 ? start / (start + friction_impulse - speed) : 0;
    return 0.5 * fraction * seconds * velocity;
}

bool leaves_sphere(const ContactSurface& surface, const PointMass& particle, const ParticleMove& free, double seconds,
                   double skin, double time_left) {
    const double height = glm::distance(particle.position + free.displacement, surface.center(time_left - seconds)) -
                          surface.sphere->radius;
    return (surface.inside ? -height : height) >= skin && surface.normal_load(particle, time_left) < 0;
}

/// Bends a move in a sphere's tangent plane onto a great circle, keeping its length.
ParticleMove wrap_around_sphere(const ContactSurface& surface, const PointMass& particle,
                                const ParticleMove& tangent_move, double seconds, double skin, double time_left) {
    const double later_time_left = time_left - seconds;
    const Vec3 center = surface.center(later_time_left);
    const Vec3 outward = surface.inside ? -surface.plane.normal : surface.plane.normal;
    const auto tangential = [&](const Vec3& vector) { return vector - glm::dot(vector, outward) * outward; };
    const Vec3 slide = tangential(particle.position + tangent_move.displacement - center);
    const double length = glm::length(slide);
    const double radius = surface.sphere->radius + (surface.inside ? -skin : skin);
    if (length < 1e-3 * skin || radius <= 0) return tangent_move;

    const Vec3 along = slide / length;
    const double turns = length / (2 * std::numbers::pi * radius);
    const double cosine = portable::cos_turns(turns);
    const double sine = portable::sin_turns(turns);
    const Vec3 radial = radius * (cosine * outward + sine * along);
    const Vec3 center_velocity = surface.shape_velocity(center, later_time_left);
    Vec3 velocity = tangential(tangent_move.velocity - center_velocity);
    velocity += glm::dot(velocity, along) * ((cosine - 1) * along - sine * outward);
    // Twice the work per unit mass from the tangent plane to the sphere. With it, a frictionless slide conserves
    // energy.
    const double work =
        2 * glm::dot(surface.relative_acceleration(particle, time_left), radial - radius * outward - slide);
    const double speed = std::sqrt(std::max(glm::dot(velocity, velocity) + work, 0.0));
    return {center + radial - particle.position, center_velocity + speed * normalize_or(velocity, Vec3(0.0))};
}

}  // namespace

void RestingContacts::remove(size_t index) {
    for (--planes_.count; index < planes_.count; ++index) {
        planes_.planes[index] = planes_.planes[index + 1];
        surfaces_[index] = surfaces_[index + 1];
        frictions_[index] = frictions_[index + 1];
    }
    frictions_[planes_.count] = 0;
}

void RestingContacts::add(const ContactSurface& surface, double friction, double time_left) {
    for (size_t i = planes_.count; surface.sphere != nullptr && i-- > 0;) {
        if (surfaces_[i].sphere == surface.sphere) remove(i);
    }
    if (planes_.count == ContactPlanes::capacity) remove(0);
    planes_.planes[planes_.count] = surface.plane_at(time_left);
    surfaces_[planes_.count] = surface;
    all_static_faces_ = all_static_faces_ && surface.is_static_face();
    frictions_[planes_.count++] = friction;
}

void RestingContacts::update(const Vec3& position, double max_height, double time_left) {
    for (size_t i = planes_.count; i-- > 0;) {
        if (!all_static_faces_) {
            surfaces_[i].update_normal(position, time_left);
            planes_.planes[i] = surfaces_[i].plane_at(time_left);
        }
        if (planes_.planes[i].signed_distance(position) > max_height) remove(i);
    }
}

bool RestingContacts::continues_onto(const ContactSurface& surface, double time_left) const {
    for (size_t i = 0; i < planes_.count; ++i) {
        const double cosine = glm::dot(planes_.planes[i].normal, surface.plane_at(time_left).normal);
        if (surfaces_[i].collider == surface.collider && cosine > smooth_bend_cosine) return true;
    }
    return false;
}

ParticleMove RestingContacts::constrain_general(const PointMass& particle, const ParticleMove& free,
                                                const DragInterval& interval, double skin, double time_left) const {
    const ContactSurface* sphere = single_sphere();
    if (sphere != nullptr && leaves_sphere(*sphere, particle, free, interval.duration, skin, time_left)) return free;
    const auto moves = [](const ContactSurface& surface) { return surface.body_motion != nullptr; };
    if (std::ranges::any_of(std::span(surfaces_).first(planes_.count), moves))
        return constrain_kinematic(particle, free, interval, skin, time_left);
    if (sphere == nullptr) return constrain_static(particle, free, interval, skin, 0);
    const ParticleMove tangent_move = constrain_static(
        particle, free, interval, skin, sphere->centripetal_acceleration(particle, time_left) * interval.duration);
    return wrap_around_sphere(*sphere, particle, tangent_move, interval.duration, skin, time_left);
}

ParticleMove RestingContacts::constrain_static(const PointMass& particle, const ParticleMove& free,
                                               const DragInterval& interval, double skin,
                                               double centripetal_impulse) const {
    ParticleMove move{free.displacement, planes_.project(free.velocity, {})};

    const double friction = std::max({frictions_[0], frictions_[1], frictions_[2]});
    const double friction_impulse =
        friction > 0 ? friction * (glm::distance(move.velocity, free.velocity) + centripetal_impulse) : 0;
    if (friction_impulse > 0 && interval.duration > 0) {
        const double speed = glm::length(move.velocity);
        if (speed <= friction_impulse) {
            move = {stopping_displacement(particle.velocity, friction_impulse, speed, interval.duration), Vec3(0.0)};
        } else {
            const Vec3 loss = friction_impulse / speed * move.velocity;
            move = {move.displacement - interval.decay_double_integral / interval.decay_integral * loss,
                    move.velocity - loss};
        }
    }

    // Rounding lets a sliding particle sink. It is raised only past a quarter of the skin, so a resting one stays put.
    ContactPlanes::LowerBounds lower_bounds{};
    for (size_t i = 0; i < planes_.count; ++i) {
        const double penetration = skin - planes_.planes[i].signed_distance(particle.position);
        lower_bounds[i] = penetration > 0.25 * skin ? penetration : 0;
    }
    move.displacement = planes_.project(move.displacement, lower_bounds);
    return move;
}

/// As `constrain_static`, but against the planes' end positions, and with friction relative to the moving surface.
ParticleMove RestingContacts::constrain_kinematic(const PointMass& particle, const ParticleMove& free,
                                                  const DragInterval& interval, double skin, double time_left) const {
    const double later_time_left = time_left - interval.duration;
    ContactPlanes end_planes{.count = planes_.count};
    ContactPlanes::LowerBounds lower_bounds{};
    for (size_t i = 0; i < end_planes.count; ++i) {
        end_planes.planes[i] = surfaces_[i].plane_at(later_time_left);
        lower_bounds[i] = skin - end_planes.planes[i].signed_distance(particle.position);
    }
    const auto ride = [&](const ContactSurface& surface, const Vec3& slide) {
        const Vec3 end = surface.carry_point(particle.position + slide, time_left, later_time_left);
        return ParticleMove{end - particle.position, surface.velocity_at(end, later_time_left)};
    };
    const std::optional<Vec3> displacement = end_planes.project_moving(free.displacement, lower_bounds);
    if (!displacement) return ride(surfaces_[planes_.count - 1], Vec3(0.0));
    ContactPlanes::LowerBounds min_speeds{};
    for (size_t i = 0; i < end_planes.count; ++i) {
        min_speeds[i] = glm::dot(surfaces_[i].shape_velocity(particle.position + *displacement, later_time_left),
                                 end_planes.planes[i].normal);
    }
    ParticleMove move{free.displacement, end_planes.project_moving(free.velocity, min_speeds).value_or(free.velocity)};

    // All friction is applied at the surface that can exert the most.
    const Vec3 impulse = move.velocity - free.velocity;
    const auto friction_limit = [&](size_t i) {
        return frictions_[i] * glm::dot(impulse, end_planes.planes[i].normal);
    };
    size_t dominant = 0;
    for (size_t i = 1; i < end_planes.count; ++i)
        dominant = friction_limit(i) > friction_limit(dominant) ? i : dominant;
    const ContactSurface& surface = surfaces_[dominant];
    const double centripetal_impulse =
        single_sphere() != nullptr ? surface.centripetal_acceleration(particle, time_left) * interval.duration : 0;
    if (const double friction_impulse = friction_limit(dominant) + frictions_[dominant] * centripetal_impulse;
        friction_impulse > 0 && interval.duration > 0) {
        const Vec3& normal = end_planes.planes[dominant].normal;
        Vec3 velocity = move.velocity - surface.velocity_at(particle.position + *displacement, later_time_left);
        velocity -= glm::dot(velocity, normal) * normal;
        const double speed = glm::length(velocity);
        if (speed <= friction_impulse) {
            move = ride(surface, stopping_displacement(surface.relative_velocity(particle, time_left), friction_impulse,
                                                       speed, interval.duration));
            if (single_sphere() != nullptr) {
                const Vec3 radial = particle.position + move.displacement - surface.center(later_time_left);
                const double radius = surface.sphere->radius + (surface.inside ? -skin : skin);
                return {move.displacement + radius * normalize_or(radial, normal) - radial, move.velocity};
            }
        } else {
            const Vec3 loss = friction_impulse / speed * velocity;
            move = {move.displacement - interval.decay_double_integral / interval.decay_integral * loss,
                    move.velocity - loss};
        }
        move.velocity = end_planes.project_moving(move.velocity, min_speeds).value_or(move.velocity);
    }
    move.displacement = end_planes.project_moving(move.displacement, lower_bounds).value_or(*displacement);
    return single_sphere() != nullptr ? wrap_around_sphere(surface, particle, move, interval.duration, skin, time_left)
                                      : move;
}

}  // namespace plume
