#pragma once

/// The private state of `Simulation`, shared by its two source files.

#include "sim/air/air_simulation.h"
#include "sim/air/volume/looped_volume.h"
#include "sim/checkpoint.h"
#include "sim/emit/flame_sampler.h"
#include "sim/simulation.h"
#include "sim/simulation_setup.h"
#include "sim/snow/snow_system.h"
#include "sim/step/stepper.h"

namespace plume {

struct Simulation::State {
    /// A copy of a block that has taken the partial step to `current_tick`.
    struct SteppedCopy {
        Block block;
        Column age;
    };

    /// One emitter at run time: its constants and its particles.
    struct EmitterState {
        std::string name;
        Stepper stepper;
        size_t generation;  ///< 0 without a parent, 1 for a child, and so on.
        size_t particle_cost;
        size_t block_bytes;
        ParticleLayout layout;
        ParticlePool pool;
        Simulation::EmitterRange chunk_range;
        uint32_t decimation = 1;
        std::vector<std::unique_ptr<SteppedCopy>> chunk_cache;  ///< For its first blocks. Null until used.
        std::unique_ptr<FlameSampler> flame;                    ///< For `in_flame`.
    };

    /// The work on one block. `block` may index past the pool's last block, for newborns that need a new one.
    struct Task {
        size_t emitter;
        size_t block;
        size_t rows;
        StepRange range;
        size_t first_row = 0;
        bool is_cached = false;  ///< Whether its emitter's `chunk_cache` holds the result.
    };

    /// A block takes up to this many steps while it is in the cache.
    static constexpr int64_t max_cached_steps = 32;

    Clock clock;
    std::vector<std::unique_ptr<AirSimulation>> air_boxes;
    std::vector<std::unique_ptr<LoopedVolume>> looped_volumes;  ///< In a loop, in place of the boxes' own gas.
    std::vector<std::unique_ptr<ForceField>> force_fields;
    std::vector<EmitterState> emitters;
    double particle_limit = max_particles;
    size_t generations = 1;
    int64_t max_range_steps = max_cached_steps;
    std::optional<SnowSystem> snow_system;

    Blocks free_blocks;
    std::vector<Task> tasks;
    std::vector<StepEvents> task_events;  ///< For each task.
    size_t task_rows = 0;
    double particle_load = 0;  ///< The planned particles times their cost, to compare with `particle_limit`.

    int64_t tick = -1;           ///< The whole tick that the stored blocks have reached.
    double current_tick = -1;    ///< The time that visitors see: less than a step after `tick`.
    int64_t last_air_step = -1;  ///< The last step that the air has taken. It runs ahead of the particles.
    uint64_t particle_steps = 0;
    uint64_t crushed = 0;

    int64_t range_length(int64_t last_tick) const;
    void step_air();
    void update_flames();
    [[noreturn]] void throw_particle_limit(size_t emitter, double to_tick) const;
    void plan_tasks(size_t emitter, double to_tick);
    void reserve_blocks(size_t first_task);
    void run_tasks(size_t first_task, bool commit);
    void run_generations(double to_tick, bool commit);
    void take_steps(int64_t to_tick);
    void plan_chunks();
    void size_chunk_cache();
    void step_copy(const Task& task, Block& copy, Column& age, StepEvents& events) const;
    void visit_chunk(size_t index, bool fill_cache, const std::function<void(const Chunk&)>& visitor);
};

}  // namespace plume
