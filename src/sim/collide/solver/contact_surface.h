#pragma once

#include "sim/collide/kinematic/kinematic_body.h"
#include "sim/collide/narrow_phase/collision_sphere.h"
#include "sim/collide/solver/point_mass.h"

namespace plume {

/// The side of a face or a sphere that a particle touches, static or moving. Arguments and results are in world space,
/// at the instant `time_left` seconds before the end of the substep.
struct ContactSurface {
    /// For a face, its plane in the collider's local frame. For a sphere, only the contact normal, in world space.
    HalfSpace plane;
    const BodyMotion* body_motion = nullptr;  ///< Null for a static collider.
    const CollisionSphere* sphere = nullptr;
    bool inside = false;  ///< Whether the particle is inside the sphere.
    uint32_t collider = 0;

    bool is_static_face() const { return body_motion == nullptr && sphere == nullptr; }
    /// The face's plane, or the sphere's tangent plane.
    HalfSpace plane_at(double time_left) const { return is_static_face() ? plane : world_plane(time_left); }
    /// For a sphere, moves the contact point to the one closest to `point`.
    void update_normal(const Vec3& point, double time_left);
    Vec3 center(double time_left) const;

    /// Where a point that is fixed to the surface is at a later instant.
    Vec3 carry_point(const Vec3& point, double time_left, double later_time_left) const;
    Vec3 velocity_at(const Vec3& point, double time_left) const;
    /// The particle's velocity relative to the surface.
    Vec3 relative_velocity(const PointMass& particle, double time_left) const {
        return body_motion == nullptr ? particle.velocity
                                      : particle.velocity - velocity_at(particle.position, time_left);
    }

    /// As `velocity_at`, but without a sphere's spin, which moves the surface and not the shape.
    Vec3 shape_velocity(const Vec3& point, double time_left) const;
    /// The particle's acceleration relative to the shape.
    Vec3 relative_acceleration(const PointMass& particle, double time_left) const {
        return body_motion == nullptr ? particle.net_acceleration()
                                      : particle.net_acceleration() - shape_acceleration(particle, time_left);
    }
    /// In m/s²: how hard a sphere's curvature presses a sliding particle against it. Negative on the outside.
    double centripetal_acceleration(const PointMass& particle, double time_left) const;
    /// The normal force per unit mass, curvature included. Where it is negative, a sliding particle lifts off.
    double normal_load(const PointMass& particle, double time_left) const {
        return centripetal_acceleration(particle, time_left) -
               glm::dot(relative_acceleration(particle, time_left), plane_at(time_left).normal);
    }

private:
    HalfSpace world_plane(double time_left) const;
    Vec3 shape_acceleration(const PointMass& particle, double time_left) const;
};

}  // namespace plume
