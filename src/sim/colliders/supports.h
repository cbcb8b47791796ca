#pragma once

#include "sim/colliders/nook.h"
#include "sim/colliders/side.h"

namespace plume {

/// The cosine of the sharpest bend between facets that still counts as one surface: a little over 30 degrees.
inline constexpr double smooth_bend = 0.85;

/// The surfaces that a particle rests on or slides along: one, a crease of two, or a corner of three. `time_left` is
/// the present instant, as for `ContactSurface`.
class Supports {
public:
    void clear() {
        nook_.count = 0;
        frictions_ = {};
        all_plain_ = true;
    }
    /// Replaces an earlier contact with the same sphere, or else the oldest if there are three.
    void add(const Side& side, double friction, double left);
    /// Updates the planes for a particle at `position`, and drops those that it is more than `max_height` above.
    void leave(const Vec3& position, double height, double left);
    /// Whether `surface` is only the next facet of a surface that the particle is sliding along.
    bool lead_onto(const Side& side, double left) const;
    /// The contact, if there is exactly one and it is with a sphere; else null.
    const Side* lone_globe() const { return nook_.count == 1 && sides_[0].globe != nullptr ? sides_.data() : nullptr; }

    /// Integrates the particle subject to the contacts' non-penetration constraints and Coulomb friction.
    Move glide(const Body& body, const Interval& interval, double skin, double left) const {
        const Move free = body.fly(interval);
        if (nook_.count == 0) return free;
        return all_plain_ ? constrain(body, free, interval, skin, 0) : hold_up(body, free, interval, skin, left);
    }

private:
    void drop(size_t index);
    Move hold_up(const Body& body, const Move& free, const Interval& interval, double skin, double left) const;
    /// `centripetal_impulse`, in m/s, is what a sphere's curvature adds to the normal impulse that bounds friction.
    Move constrain(const Body& body, const Move& free, const Interval& interval, double skin, double swing) const;
    Move carry(const Body& body, const Move& free, const Interval& interval, double skin, double left) const;

    Nook nook_;  ///< The surfaces' planes at the present instant.
    std::array<Side, Nook::capacity> sides_{};
    std::array<double, Nook::capacity> frictions_{};
    bool all_plain_ = true;  ///< No contact so far was with a sphere or a kinematic body.
};

}  // namespace plume
