#pragma once

#include <memory>
#include <vector>

#include "sim/batch.h"
#include "sim/births.h"
#include "sim/origin.h"

namespace plume {

using Blocks = std::vector<std::unique_ptr<Block>>;

/// The particles of one emitter, and the births that are being planned for it.
struct Flock {
    /// Running totals of births.
    struct Tally {
        uint64_t born = 0;  ///< Also the next id.
        uint64_t scheduled = 0;  ///< Those that came from the `BirthSchedule`, not from other particles.
    };

    Blocks blocks;  ///< In order of birth.
    Tally tally;
    /// A population's respawns that exceeded the last step's limit of rounds, and so wait for the next step.
    std::vector<Origin> postponed;

    // The plan for the current `StepRange`. It is discarded if the range is only stepped on copies.
    Tally planned;
    size_t planned_blocks = 0;  ///< Blocks that already have a task.
    std::vector<Origin> origins;  ///< With ids assigned, in rising order.
    std::vector<Origin> waiting;  ///< With no ids yet, in any order.

    /// Resets the plan.
    void begin_leg();
    /// Plans the scheduled births up to `to_tick`, and returns their number.
    uint64_t admit_scheduled(const Births& births, double to_tick);
    /// Adds the scheduled births to `pending` instead, to be ordered among respawns. They must all fall in `step`.
    void queue_scheduled(const Births& births, int64_t step, double to_tick);
    /// Assigns ids to the `pending` events in order of time, moves them to `spawns`, and returns the number of births.
    uint64_t admit_waiting();

    /// Merges neighbours that fit in one block, so that on average blocks stay more than half full. Empty blocks go to
    /// `free_blocks`.
    void consolidate(Blocks& spares);
};

}  // namespace plume
