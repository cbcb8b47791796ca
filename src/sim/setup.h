#pragma once

#include "sim/colliders/collider.h"
#include "sim/emitter.h"
#include "sim/forces/force.h"

namespace plume {

/// Alive at once, over all emitters.
inline constexpr double most_particles = 1e8;
/// The longest duration, warm-up or seek, in seconds.
inline constexpr double longest_run = 1e6;
/// From the start of the warm-up. Steps, like ids, are counted in 32 bits.
inline constexpr double most_steps = 2e9;

/// All that the particles depend on.
struct Setup {
    int64_t seed = 0;
    double warmup = 0;
    double steps_per_second = 60;
    double detail = 1;
    std::vector<Force> forces;
    std::vector<Collider> colliders;
    std::vector<Emitter> emitters;
};

/// A bound on how many of an emitter's particles are alive at once, up to `end_time`.
double peak_particles(const Setup& setup, const Emitter& emitter, double end_time);

}  // namespace plume
