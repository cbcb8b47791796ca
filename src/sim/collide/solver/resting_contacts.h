#pragma once

#include "sim/collide/solver/contact_planes.h"
#include "sim/collide/solver/contact_surface.h"

namespace plume {

/// The cosine of the sharpest bend between facets that still counts as one surface: a little over 30 degrees.
inline constexpr double smooth_bend_cosine = 0.85;

/// The surfaces that a particle rests on or slides along: one, a crease of two, or a corner of three. `time_left` is
/// the present instant, as for `ContactSurface`.
class RestingContacts {
public:
    void clear() {
        planes_.count = 0;
        frictions_ = {};
        all_static_faces_ = true;
    }
    /// Replaces an earlier contact with the same sphere, or else the oldest if there are three.
    void add(const ContactSurface& surface, double friction, double time_left);
    /// Updates the planes for a particle at `position`, and drops those that it is more than `max_height` above.
    void update(const Vec3& position, double max_height, double time_left);
    /// Whether `surface` is only the next facet of a surface that the particle is sliding along.
    bool continues_onto(const ContactSurface& surface, double time_left) const;
    /// The contact, if there is exactly one and it is with a sphere; else null.
    const ContactSurface* single_sphere() const {
        return planes_.count == 1 && surfaces_[0].sphere != nullptr ? surfaces_.data() : nullptr;
    }

    /// Integrates the particle subject to the contacts' non-penetration constraints and Coulomb friction.
    ParticleMove integrate(const PointMass& particle, const DragInterval& interval, double skin,
                           double time_left) const {
        const ParticleMove free = particle.integrate(interval);
        if (planes_.count == 0) return free;
        return all_static_faces_ ? constrain_static(particle, free, interval, skin, 0)
                                 : constrain_general(particle, free, interval, skin, time_left);
    }

private:
    void remove(size_t index);
    ParticleMove constrain_general(const PointMass& particle, const ParticleMove& free, const DragInterval& interval,
                                   double skin, double time_left) const;
    /// `centripetal_impulse`, in m/s, is what a sphere's curvature adds to the normal impulse that bounds friction.
    ParticleMove constrain_static(const PointMass& particle, const ParticleMove& free, const DragInterval& interval,
                                  double skin, double centripetal_impulse) const;
    ParticleMove constrain_kinematic(const PointMass& particle, const ParticleMove& free, const DragInterval& interval,
                                     double skin, double time_left) const;

    ContactPlanes planes_;  ///< The surfaces' planes at the present instant.
    std::array<ContactSurface, ContactPlanes::capacity> surfaces_{};
    std::array<double, ContactPlanes::capacity> frictions_{};
    bool all_static_faces_ = true;  ///< No contact so far was with a sphere or a kinematic body.
};

}  // namespace plume
