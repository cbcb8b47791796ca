#pragma once

/// Forces. Each kind is a settings struct (listed in force.h) whose `create_field()` returns a `ForceField`. In every
/// step, each field adds its effect on a block of particles to a `ForceAccumulator`, which is then integrated.
/// pull.h and pull.cpp are a short example.

#include <memory>
#include <span>

#include "sim/particles/block.h"
#include "sim/particles/rng.h"

namespace plume {

struct SimulationSetup;

/// The sum of all forces on each particle of a block, for one step.
struct ForceAccumulator {
    Column3 acceleration;        ///< m/s²
    Column3 air_velocity;        ///< m/s. Acts through the particle's drag.
    Column3 diffusion_velocity;  ///< m/s. Displaces a particle without changing its velocity.
};

/// The block of particles, and the time, at which a force is evaluated.
struct ForceInput {
    const ParticleBatch& batch;
    const Column3& midpoints;  ///< Positions half-way through the step, extrapolated at the current velocity.
    int64_t step;              ///< Counted from the start of the warm-up, or of a loop's period.
    double time;               ///< Half-way through the step, in seconds.
    double step_seconds;       ///< The length of a full step, even during a partial step.
};

/// The runtime form of a force: its settings, with whatever can be precomputed.
class ForceField {
public:
    virtual ~ForceField() = default;

    /// Adds `strength` times the force to `accumulator`. Called from many threads at once.
    virtual void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const = 0;

    /// False if `apply` reads neither `ForceInput::midpoints` nor the ages, which then need not be computed.
    virtual bool reads_particles() const { return true; }

    /// True if the field is itself simulated over time. All particles must then advance in lockstep with it.
    virtual bool is_stateful() const { return false; }
    /// Stateful fields only: called once for each step, in order, before any particle takes it.
    virtual void begin_step(int64_t /*step*/) {}
    /// Stateful fields only: the whole state, for a checkpoint.
    virtual std::vector<float> save_state() const { return {}; }
    /// Restores a state saved when `step` was the last step begun. Ignores one that no longer fits the settings.
    virtual void restore_state(std::span<const float> /*memory*/, int64_t /*step*/) {}
};

/// What a force's `create_field()` may read.
struct ForceContext {
    const SimulationSetup& setup;
    RandomKey key;  ///< Unique to this force.
};

}  // namespace plume
