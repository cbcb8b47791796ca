#pragma once

#include "core/portable_math.h"
#include "sim/colliders/obstacles.h"

namespace plume {

/// Closed-form integration of dv/dt = a - drag × v over `duration` seconds. The two integrals are the velocity and the
/// displacement that a net acceleration of 1 at the start adds by the end.
struct Interval {
    double time;
    double to_velocity;
    double to_position;

    Interval(double seconds, double drag) : time(seconds) {
        const double z = drag * seconds;
        // (exp(-z) - 1 + z) / z². For a small z that suffers cancellation, so its Taylor series is used.
        const double z2 = z * z;
        const double shape = z < 0.25 ? (1.0 / 2 - z * (1.0 / 6)) + z2 * (1.0 / 24 - z * (1.0 / 120)) +
                                            z2 * z2 * (1.0 / 720 - z * (1.0 / 5040))
                                      : (portable::exp(-z) - 1 + z) / z2;
        to_velocity = seconds * (1 - z * shape);
        to_position = seconds * seconds * shape;
    }
};

/// The result of integrating a particle over an interval.
struct Move {
    Vec3 shift;
    Vec3 velocity;  ///< At the end.
};

/// One particle of a `StepMotion`, in double precision.
struct Body {
    Vec3 position;
    Vec3 velocity;
    Vec3 thrust;
    Vec3 wander;
    double drag;

    Body(const Flight& flight, size_t row)
        : position(flight.batch.block.position.at(row)),
          velocity(flight.batch.block.velocity.at(row)),
          thrust(flight.thrust.at(row)),
          wander(flight.wander.at(row)),
          drag(flight.drag[row]) {}

    Vec3 acceleration() const { return thrust - drag * velocity; }

    Move fly(const Interval& interval) const {
        return {(velocity + wander) * interval.time + acceleration() * interval.to_position,
                velocity + acceleration() * interval.to_velocity};
    }
};

}  // namespace plume
