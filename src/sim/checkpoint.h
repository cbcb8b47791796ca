#pragma once

/// Snapshots of a simulation, for scrubbing and for carrying particles over to an edited scene.

#include <map>
#include <string>

#include "sim/particles/particle_pool.h"
#include "sim/particles/trail_history.h"
#include "sim/snow/snow_cover.h"

namespace plume {

/// The emitter settings that decide how its particles are counted and which optional columns they have.
struct ParticleLayout {
    bool is_child = false;
    std::optional<int64_t> population;
    bool has_travel_time = false;
    std::optional<TrailHistory> history;
};

/// A copy of a `ParticlePool` between two steps.
struct SavedPool {
    ParticleLayout layout;
    std::vector<Block> blocks;
    ParticlePool::BirthCounts counts;
    std::vector<SpawnEvent> deferred;
    uint64_t scheduled_births = 0;  ///< What its `BirthSchedule` had counted by then.
};

/// All of a simulation that changes with time, at a whole step.
struct Checkpoint {
    Clock clock;
    int64_t tick;
    int64_t last_air_step;
    uint64_t particle_steps;
    uint64_t crushed;
    std::map<std::string, SavedPool> pools;                ///< By the emitter's name.
    std::map<std::string, std::vector<float>> air_states;  ///< By `AirSimulation::label`.
    std::optional<SnowCover> snow;

    size_t bytes() const;
};

/// Rebuilds an emitter's pool at `tick`, adapting it to the emitter's current layout and birth schedule. If neither
/// has changed, the pool is restored exactly. `saved` is null for a new emitter.
ParticlePool restore_pool(const SavedPool* saved, const ParticleLayout& layout, const BirthSchedule& births,
                          Clock clock, int64_t tick);

}  // namespace plume
