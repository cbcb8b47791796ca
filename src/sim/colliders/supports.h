#pragma once

#include "sim/colliders/body.h"
#include "sim/colliders/face.h"

namespace plume {

/// The surfaces that a particle rests on or slides along: one, a crease of two, or a corner of three.
class Supports {
public:
    /// Replaces the oldest if there are three.
    void add(const HalfSpace& side, double friction);
    /// Forgets those that `position` is more than `height` above.
    void leave(const Vec3& position, double height);

    /// The body's flight, held out of the surfaces and slowed by their friction.
    Move glide(const Body& body, const Interval& interval, double skin) const {
        const Move free = body.fly(interval);
        return count_ == 0 ? free : constrain(body, free, interval, skin);
    }

private:
    /// The least that a vector must rise along each normal.
    using Rises = std::array<double, 3>;

    Move constrain(const Body& body, const Move& free, const Interval& interval, double skin) const;
    Vec3 nearest_allowed(const Vec3& vector, const Rises& rises) const;

    std::array<HalfSpace, 3> sides_{};
    std::array<double, 3> frictions_{};
    size_t count_ = 0;
};

}  // namespace plume
