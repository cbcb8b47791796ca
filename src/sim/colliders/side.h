#pragma once

#include "sim/colliders/body.h"
#include "sim/colliders/globe.h"
#include "sim/colliders/mover.h"

namespace plume {

/// The side of a face or a sphere that a particle touches, static or moving. Arguments and results are in world space,
/// at the instant `time_left` seconds before the end of the substep.
struct Side {
    /// For a face, its plane in the collider's local frame. For a sphere, only the contact normal, in world space.
    HalfSpace plane;
    const Stretch* stretch = nullptr;  ///< Null for a static collider.
    const Globe* globe = nullptr;
    bool inside = false;  ///< Whether the particle is inside the sphere.
    uint32_t collider = 0;

    bool is_plain() const { return stretch == nullptr && globe == nullptr; }
    /// The face's plane, or the sphere's tangent plane.
    HalfSpace at(double left) const { return is_plain() ? plane : placed(left); }
    /// For a sphere, moves the contact point to the one closest to `point`.
    void fit(const Vec3& point, double left);
    Vec3 center(double left) const;

    /// Where a point that is fixed to the surface is at a later instant.
    Vec3 carried(const Vec3& point, double left, double then) const;
    Vec3 velocity_at(const Vec3& point, double left) const;
    /// The particle's velocity relative to the surface.
    Vec3 slip_of(const Body& body, double left) const {
        return stretch == nullptr ? body.velocity : body.velocity - velocity_at(body.position, left);
    }

    /// As `velocity_at`, but without a sphere's spin, which moves the surface and not the shape.
    Vec3 shape_velocity(const Vec3& point, double left) const;
    /// The particle's acceleration relative to the shape.
    Vec3 pull_on(const Body& body, double left) const {
        return stretch == nullptr ? body.acceleration() : body.acceleration() - shape_acceleration(body, left);
    }
    /// In m/s²: how hard a sphere's curvature presses a sliding particle against it. Negative on the outside.
    double swing_of(const Body& body, double left) const;
    /// The normal force per unit mass, curvature included. Where it is negative, a sliding particle lifts off.
    double load_of(const Body& body, double left) const {
        return swing_of(body, left) - glm::dot(pull_on(body, left), at(left).normal);
    }

private:
    HalfSpace placed(double left) const;
    Vec3 shape_acceleration(const Body& body, double left) const;
};

}  // namespace plume
