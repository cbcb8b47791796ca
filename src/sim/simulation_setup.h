#pragma once

#include <map>

#include "sim/clock.h"
#include "sim/collide/collider.h"
#include "sim/emit/emitter.h"
#include "sim/forces/force.h"
#include "sim/particles/trail_history.h"
#include "sim/snow/snow.h"

namespace plume {

/// Alive at once, over all emitters. A particle with a trail counts once for each trail point.
inline constexpr double max_particles = 1e8;
/// The longest duration, warm-up or seek, in seconds.
inline constexpr double max_duration = 1e6;
/// From the start of the warm-up. Steps, like ids, are counted in 32 bits.
inline constexpr double max_steps = 2e9;
/// From one emitter, in a whole run.
inline constexpr double max_ids = 4294967295;

/// The parts of an emitter's look that the simulation must know.
struct LookInputs {
    ColorValue color;                     ///< For children to inherit.
    std::optional<TrailHistory> history;  ///< The past positions to record for a trail.
    bool is_card = false;                 ///< Whether it tumbles in 3D, and so needs a `CardPose` to lie on surfaces.
};

/// The input of a `Simulation`: all the settings that the particles depend on.
struct SimulationSetup {
    int64_t seed = 0;
    double warmup = 0;  ///< Seconds simulated before time 0.
    double steps_per_second = 60;
    double detail = 1;  ///< Multiplies the number of particles.
    std::vector<Force> forces;
    std::vector<Collider> colliders;
    std::vector<Emitter> emitters;
    std::optional<Snow> snow;
    int64_t loop_steps = 0;                         ///< As in `Clock`. sim/loop.h sets it.
    std::map<std::string, LookInputs> look_inputs;  ///< By emitter name. One that is absent has the defaults.

    Clock clock() const { return {warmup, steps_per_second, loop_steps}; }
    Clock clock_of(const Emitter& emitter) const {
        return {warmup, steps_per_second, emitter.is_warmup_only ? 0 : loop_steps};
    }
    RandomKey key_of(const InstanceInfo& instance) const {
        return instance.seed == 0 ? RandomKey(seed) : RandomKey(seed) / instance.seed;
    }
    RandomKey key_of(const Emitter& emitter) const { return key_of(emitter.instance) / "emitter" / emitter.name; }
    LookInputs look_inputs_of(const Emitter& emitter) const;
    /// How much one particle counts against the particle limit: 1, or the number of its trail points.
    size_t particle_cost(const Emitter& emitter) const;
    /// Null without a parent, or if no emitter has that name.
    const Emitter* parent_of(const Emitter& emitter) const;
    /// The parent, its parent and so on. A cycle of parents is cut off at one more than `max_child_depth`.
    std::vector<const Emitter*> ancestors_of(const Emitter& emitter) const;
    /// The picture that colours its particles: its own shape, or else its first goal that has colours. Null if none.
    const Shape* color_source_of(const Emitter& emitter) const;
    /// Whether a collider can end the lives of its particles, by `kill` or by crushing.
    bool may_kill(const Emitter& emitter) const;
};

/// The memory that one block of an emitter's particles takes.
size_t block_bytes(const SimulationSetup& setup, const Emitter& emitter);

/// An upper bound on how many of an emitter's particles are alive at once, up to `end_time`. Children of collisions
/// cannot be predicted, and count as none.
double peak_particles(const SimulationSetup& setup, const Emitter& emitter, double end_time);
/// As `peak_particles`, with every lifetime at its mean.
double expected_particles(const SimulationSetup& setup, const Emitter& emitter, double end_time);

/// How many particles an emitter gives birth to from the start of the warm-up to `end_time`. Exact for a rate and
/// bursts, an estimate for populations and children, and 0 where collisions or flicker could make it any lower.
double total_births(const SimulationSetup& setup, const Emitter& emitter, double end_time);

}  // namespace plume
