#pragma once

#include "core/math/portable_math.h"
#include "sim/step/step_motion.h"

namespace plume {

/// Closed-form integration of dv/dt = a - drag × v over `duration` seconds. The two integrals are the velocity and the
/// displacement that a net acceleration of 1 at the start adds by the end.
struct DragInterval {
    double duration;
    double decay_integral;
    double decay_double_integral;

    DragInterval(double seconds, double drag) : duration(seconds) {
        const double z = drag * seconds;
        // (exp(-z) - 1 + z) / z². For a small z that suffers cancellation, so its Taylor series is used.
        const double z2 = z * z;
        const double phi2 = z < 0.25 ? (1.0 / 2 - z * (1.0 / 6)) + z2 * (1.0 / 24 - z * (1.0 / 120)) +
                                           z2 * z2 * (1.0 / 720 - z * (1.0 / 5040))
                                     : (portable::exp(-z) - 1 + z) / z2;
        decay_integral = seconds * (1 - z * phi2);
        decay_double_integral = seconds * seconds * phi2;
    }
};

/// The result of integrating a particle over an interval.
struct ParticleMove {
    Vec3 displacement;
    Vec3 velocity;  ///< At the end.
};

/// One particle of a `StepMotion`, in double precision.
struct PointMass {
    Vec3 position;
    Vec3 velocity;
    Vec3 acceleration;
    Vec3 drift;
    double drag;

    PointMass(const StepMotion& motion, size_t row)
        : position(motion.batch.block.position.at(row)),
          velocity(motion.batch.block.velocity.at(row)),
          acceleration(motion.acceleration.at(row)),
          drift(motion.drift.at(row)),
          drag(motion.drag[row]) {}

    Vec3 net_acceleration() const { return acceleration - drag * velocity; }

    ParticleMove integrate(const DragInterval& interval) const {
        return {(velocity + drift) * interval.duration + net_acceleration() * interval.decay_double_integral,
                velocity + net_acceleration() * interval.decay_integral};
    }
};

}  // namespace plume
