#pragma once

/// The private state of `Simulation`, shared by its two source files.

#include "sim/checkpoint.h"
#include "sim/setup.h"
#include "sim/simulation.h"
#include "sim/snow/snowfall.h"
#include "sim/stepper.h"

namespace plume {

struct Simulation::State {
    /// One emitter at run time: its constants and its particles.
    struct Breed {
        std::string name;
        Stepper stepper;
        size_t generation;  ///< 0 without a parent, 1 for a child, and so on.
        size_t weight;
        size_t block_bytes;
        Stock stock;
        Flock flock;
        Simulation::Share share;
        uint32_t one_in = 1;
    };

    /// The work on one block. `block` may index past the pool's last block, for newborns that need a new one.
    struct Task {
        size_t emitter;
        size_t block;
        size_t rows;
        Leg leg;
        size_t first_row = 0;
    };

    /// A block takes up to this many steps while it is in the cache.
    static constexpr int64_t longest_leg = 32;

    Clock clock;
    std::vector<std::unique_ptr<Actor>> actors;
    std::vector<std::string> labels;  ///< For each force field.
    std::vector<Breed> breeds;
    double particle_limit = most_particles;
    size_t generations = 1;
    int64_t most_leg_steps = longest_leg;
    std::optional<Snowfall> snowfall;

    Blocks spare_blocks;
    std::vector<Task> tasks;
    std::vector<Happenings> happenings;  ///< For each task.
    size_t task_rows = 0;
    double load = 0;  ///< The planned particles times their cost, to compare with `particle_limit`.

    int64_t tick = -1;  ///< The whole tick that the stored blocks have reached.
    double present = -1;  ///< The time that visitors see: less than a step after `tick`.
    int64_t begun_step = -1;  ///< The last step that the force fields were told to begin.
    uint64_t particle_steps = 0;
    uint64_t crushed = 0;

    int64_t leg_length(int64_t last_tick) const;
    void begin_step();
    [[noreturn]] void refuse_load(size_t emitter, double to_tick) const;
    void plan(size_t emitter, double to_tick);
    void provide_blocks(size_t first_task);
    void run_tasks(size_t first_task, bool for_real);
    void travel(double to_tick, bool for_real);
    void take_steps(int64_t to_tick);
    void plan_present();
    const Block& rehearse(const Task& task, Column& age, Happenings& outcome) const;
    void show(size_t index, const std::function<void(const Part&)>& visitor) const;
};

}  // namespace plume
