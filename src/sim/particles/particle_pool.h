#pragma once

#include <memory>
#include <vector>

#include "sim/emit/birth_schedule.h"
#include "sim/emit/spawn_event.h"
#include "sim/particles/block.h"

namespace plume {

using Blocks = std::vector<std::unique_ptr<Block>>;

/// The particles of one emitter, and the births that are being planned for it.
struct ParticlePool {
    /// Running totals of births.
    struct BirthCounts {
        uint64_t born = 0;       ///< Also the next id.
        uint64_t scheduled = 0;  ///< Those that came from the `BirthSchedule`, not from other particles.
    };

    Blocks blocks;  ///< In order of birth.
    BirthCounts counts;
    /// A population's respawns that exceeded the last step's limit of rounds, and so wait for the next step.
    std::vector<SpawnEvent> deferred;

    // The plan for the current `StepRange`. It is discarded if the range is only stepped on copies.
    BirthCounts planned;
    size_t planned_blocks = 0;        ///< Blocks that already have a task.
    std::vector<SpawnEvent> spawns;   ///< With ids assigned, in rising order.
    std::vector<SpawnEvent> pending;  ///< With no ids yet, in any order.

    /// Resets the plan.
    void begin_range();
    /// Plans the scheduled births up to `to_tick`, and returns their number.
    uint64_t plan_scheduled(const BirthSchedule& births, double to_tick);
    /// Adds the scheduled births to `pending` instead, to be ordered among respawns. They must all fall in `step`.
    void queue_scheduled(const BirthSchedule& births, int64_t step, double to_tick);
    /// Assigns ids to the `pending` events in order of time, moves them to `spawns`, and returns the number of births.
    uint64_t plan_pending();

    /// Merges neighbours that fit in one block, so that on average blocks stay more than half full. Empty blocks go to
    /// `free_blocks`.
    void merge_blocks(Blocks& free_blocks);
};

}  // namespace plume
