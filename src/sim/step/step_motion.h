#pragma once

#include "sim/collide/impact.h"
#include "sim/particles/block.h"

namespace plume {

/// One step of a block without collisions: dv/dt = `acceleration` - `drag` × v, and dx/dt = v + `drift`.
/// Any column but those of the positions and velocities may be uniform.
struct StepMotion {
    const ParticleBatch& batch;  ///< At the start of the step.
    const Column& duration;      ///< Seconds that each particle moves: less than a step if newborn, 0 if stuck.
    const Column3& acceleration;
    const Column& drag;
    const Column3& drift;
    Column3& position;  ///< At the end of the step.
    Column3& velocity;
    double end_time;   ///< In seconds. Every particle's motion ends then.
    Impacts& impacts;  ///< Output. Those of one particle are appended in order of time.
    /// Output: the `Block::residual` at the end of the step. Null if the block has none.
    Column3* residual = nullptr;
};

}  // namespace plume
