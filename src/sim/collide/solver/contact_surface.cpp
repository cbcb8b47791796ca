#include "sim/collide/solver/contact_surface.h"

namespace plume {

HalfSpace ContactSurface::world_plane(double time_left) const {
    if (sphere != nullptr) {
        return {plane.normal, glm::dot(center(time_left), plane.normal) + (inside ? -sphere->radius : sphere->radius)};
    }
    const Pose pose = body_motion->at(time_left);
    const Vec3 normal = pose.rotation * plane.normal;
    return {normal, plane.offset + glm::dot(pose.translation, normal)};
}

void ContactSurface::update_normal(const Vec3& point, double time_left) {
    if (sphere != nullptr) plane.normal = normalize_or((inside ? -1.0 : 1.0) * (point - center(time_left)), {0, 1, 0});
}

Vec3 ContactSurface::center(double time_left) const {
    return body_motion == nullptr ? sphere->center : body_motion->at(time_left).to_world(sphere->center);
}

Vec3 ContactSurface::carry_point(const Vec3& point, double time_left, double later_time_left) const {
    return body_motion == nullptr
               ? point
               : body_motion->at(later_time_left).to_world(body_motion->at(time_left).to_local(point));
}

Vec3 ContactSurface::velocity_at(const Vec3& point, double time_left) const {
    return body_motion == nullptr ? Vec3(0.0)
                                  : body_motion->velocity_of(body_motion->at(time_left).to_local(point), time_left);
}

Vec3 ContactSurface::shape_velocity(const Vec3& point, double time_left) const {
    return body_motion != nullptr && sphere != nullptr ? body_motion->velocity_of(sphere->center, time_left)
                                                       : velocity_at(point, time_left);
}

Vec3 ContactSurface::shape_acceleration(const PointMass& particle, double time_left) const {
    if (sphere != nullptr) return body_motion->acceleration_of(sphere->center, Vec3(0.0), time_left);
    return body_motion->acceleration_of(body_motion->at(time_left).to_local(particle.position),
                                        relative_velocity(particle, time_left), time_left);
}

double ContactSurface::centripetal_acceleration(const PointMass& particle, double time_left) const {
    if (sphere == nullptr) return 0;
    const Vec3 across = glm::cross(particle.velocity - shape_velocity(particle.position, time_left), plane.normal);
    return glm::dot(across, across) / (inside ? sphere->radius : -sphere->radius);
}

}  // namespace plume
