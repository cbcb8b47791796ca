#pragma once

/// Snapshots of a simulation, for scrubbing and for carrying particles over to an edited scene.

#include <map>
#include <string>

#include "sim/flock.h"
#include "sim/history.h"
#include "sim/snow/cover.h"

namespace plume {

/// The emitter settings that decide how its particles are counted and which optional columns they have.
struct Stock {
    bool is_child = false;
    std::optional<int64_t> population;
    bool travels = false;
    std::optional<History> history;
};

/// A copy of a `ParticlePool` between two steps.
struct SavedFlock {
    Stock stock;
    std::vector<Block> blocks;
    Flock::Tally tally;
    std::vector<Origin> postponed;
    uint64_t due = 0;  ///< What its `BirthSchedule` had counted by then.
};

/// All of a simulation that changes with time, at a whole step.
struct Checkpoint {
    Clock clock;
    int64_t tick;
    int64_t begun_step;
    uint64_t particle_steps;
    uint64_t crushed;
    std::map<std::string, SavedFlock> flocks;            ///< By the emitter's name.
    std::map<std::string, std::vector<float>> memories;  ///< The state of each evolving force, by `force_label`.
    std::optional<SnowCover> snow;

    size_t bytes() const;
};

/// Rebuilds an emitter's pool at `tick`, adapting it to the emitter's current layout and birth schedule. If neither
/// has changed, the pool is restored exactly. `saved` is null for a new emitter.
Flock revive(const SavedFlock* saved, const Stock& stock, const Births& births, Clock clock, int64_t tick);

}  // namespace plume
