#pragma once

/// Forces. Each kind is a settings struct (listed in force.h) whose `create_field()` returns a `ForceField`. In every
/// step, each field adds its effect on a block of particles to a `ForceAccumulator`, which is then integrated.
/// pull.h and pull.cpp are a short example.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/particles/block.h"
#include "sim/particles/rng.h"

namespace plume {

class AirSimulation;
struct EmitterFilter;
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
    /// An index into the setup's emitters. For the gas of a `volume`, their number plus the index of its `air` force.
    size_t emitter;
    const Column3* local_velocities = nullptr;  ///< For an attached field that `reads_velocities`.

    /// At the start of the step, in the same frame as `midpoints`.
    const Column3& velocities() const { return local_velocities != nullptr ? *local_velocities : batch.block.velocity; }
};

/// The runtime form of a force: its settings, with whatever can be precomputed.
class ForceField {
public:
    virtual ~ForceField() = default;

    /// Adds `strength` times the force to `accumulator`. Called from many threads at once.
    virtual void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const = 0;

    /// False if `apply` reads neither `ForceInput::midpoints` nor the ages, which then need not be computed.
    virtual bool reads_particles() const { return true; }
    virtual bool reads_velocities() const { return false; }
};

/// What a force's `create_field()` may read.
struct ForceContext {
    const SimulationSetup& setup;
    const EmitterFilter& affects;
    RandomKey key;             ///< Unique to this force.
    const AirSimulation* air;  ///< For an `air` force, the box that it samples.
};

/// A force's name, or else its type and its index among forces of that type. It keys the force's random numbers, so
/// adding a force of another type changes nothing.
std::string force_label(const SimulationSetup& setup, size_t index);

RandomKey force_key(const SimulationSetup& setup, size_t index);

/// The field of one force. `air` is its box if it is an `air` force.
std::unique_ptr<ForceField> create_force_field(const SimulationSetup& setup, size_t index, const AirSimulation* air);

/// One force field for each of the setup's forces, in order. `air_boxes` must outlive them.
std::vector<std::unique_ptr<ForceField>> create_force_fields(const SimulationSetup& setup,
                                                             std::span<const std::unique_ptr<AirSimulation>> air_boxes);

}  // namespace plume
