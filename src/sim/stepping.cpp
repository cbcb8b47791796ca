/// The scheduler of `Simulation`: cuts time into ranges of steps, and each range into parallel tasks, one per block.

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "core/errors.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "sim/motion.h"
#include "sim/simulation_state.h"

namespace plume {
namespace {

/// Memory for a range's newborns is allocated before the dead free theirs, so ranges with many births are shortened.
constexpr uint64_t most_births_in_a_leg = 1 << 18;
/// How often in one step a population's replacements may die and be replaced. Further ones wait for the next step.
constexpr int most_rounds = 16;

/// Returns a copy with only every `subsample`th id. It is valid until this thread's next call.
const Block& thinned(const Block& block, uint32_t one_in, Column& age) {
    static thread_local Block few;
    few.count = 0;
    few.append(block, 0, block.count);
    spread(age, few.count);
    for (size_t row = 0; row < few.count; ++row) {
        if (few.ids[row] % one_in != 0) age.rows[row] = few.life[row];
    }
    few.remove_dead(age);
    return few;
}

}  // namespace

/// The number of steps in the next range: the longest that stays within the limits above and the snow's next update.
int64_t Simulation::State::leg_length(int64_t last_tick) const {
    if (snowfall) last_tick = std::min(last_tick, snowfall->next_settling(tick));
    for (int64_t length = std::min(most_leg_steps, last_tick - tick);; length /= 2) {
        if (length == 1) return length;
        uint64_t births = 0;
        for (const Breed& breed : breeds) {
            const uint64_t due = breed.stepper.births().count_by(static_cast<double>(tick + length));
            births += due - std::min(due, breed.flock.tally.scheduled);
        }
        if (births <= most_births_in_a_leg) return length;
    }
}

void Simulation::State::begin_step() {
    if (begun_step >= tick) return;
    begun_step = tick;
    for (const auto& actor : actors) actor->begin_step(tick);
}

void Simulation::State::refuse_load(size_t emitter, double to_tick) const {
    throw InputError(fmt::format(
        "emitter \"{}\" takes the scene past the limit of {:.0f} particles at {:.6g} s; lower a rate, count or life",
        breeds[emitter].name, particle_limit, clock.time_of(to_tick)));
}

/// Adds tasks for the emitter's blocks that have none yet, and for the births that are due.
void Simulation::State::plan(size_t emitter, double to_tick) {
    Breed& breed = breeds[emitter];
    Flock& flock = breed.flock;
    const Births& births = breed.stepper.births();
    if (breed.stock.population) flock.queue_scheduled(births, tick, to_tick);
    uint64_t due = flock.admit_scheduled(births, to_tick) + flock.admit_waiting();

    const size_t blocks = flock.blocks.size();
    size_t rows = due;
    for (size_t block = flock.planned_blocks; block < blocks; ++block) rows += flock.blocks[block]->count;
    load += static_cast<double>(rows) * static_cast<double>(breed.weight);
    if (flock.planned.born > std::numeric_limits<uint32_t>::max()) {
        throw InputError(fmt::format("emitter \"{}\" passes the limit of 2^32 births at {:.6g} s; lower its rate",
                                     breed.name, clock.time_of(to_tick)));
    }
    if (load > particle_limit + most_births_in_a_leg) refuse_load(emitter, to_tick);

    for (size_t& block = flock.planned_blocks; block < blocks || due > 0; ++block) {
        const size_t present_rows = block < blocks ? flock.blocks[block]->count : 0;
        const size_t newborns = std::min<uint64_t>(block + 1 < blocks ? 0 : block_capacity - present_rows, due);
        tasks.push_back({emitter, block, present_rows + newborns, {tick, to_tick, flock.planned.born - due, newborns}});
        due -= newborns;
    }
}

/// Gives each task a slot in its pool, filled from `free_blocks` if possible. `run_tasks` allocates the others.
void Simulation::State::provide_blocks(size_t first_task) {
    size_t new_bytes = 0;
    for (const Task& task : std::span(tasks).subspan(first_task)) {
        Breed& breed = breeds[task.emitter];
        Blocks& blocks = breed.flock.blocks;
        if (task.block < blocks.size()) continue;
        blocks.emplace_back();
        if (spare_blocks.empty()) {
            new_bytes += breed.block_bytes;
            continue;
        }
        blocks.back() = std::move(spare_blocks.back());
        spare_blocks.pop_back();
    }
    claim_memory(new_bytes);
}

/// Runs the tasks from `first_task` on, and queues the spawn events that they cause. Without `commit` it is a dry run:
/// only the tasks that can cause spawns are run, on copies.
void Simulation::State::run_tasks(size_t first_task, bool for_real) {
    if (for_real) provide_blocks(first_task);
    if (happenings.size() < tasks.size()) happenings.resize(tasks.capacity());
    std::atomic<size_t> origins = 0;
    parallel_for(tasks.size() - first_task, [&](size_t offset) {
        static thread_local Column age;
        const Task& task = tasks[first_task + offset];
        Happenings& outcome = happenings[first_task + offset];
        outcome.clear();
        Breed& breed = breeds[task.emitter];
        if (for_real) {
            std::unique_ptr<Block>& block = breed.flock.blocks[task.block];
            if (!block) block = std::make_unique<Block>();  // here, so that all threads share the page faults
            breed.stepper.run(task.leg, breed.flock.origins, *block, age, outcome);
            if (snowfall) snowfall->land(task.emitter, outcome.landings);
        } else if (breed.stepper.has_triggers() && task.leg.to_tick > static_cast<double>(tick)) {
            rehearse(task, age, outcome);
        }
        // Collisions can spawn faster than `plan_tasks` checks the limit. An event is copied twice before its birth.
        if (outcome.origins.empty()) return;
        claim_memory(3 * outcome.origins.size() * sizeof(Origin));
        if (static_cast<double>(origins += outcome.origins.size()) > particle_limit + most_births_in_a_leg) {
            refuse_load(outcome.origins.back().first, task.leg.to_tick);
        }
    });
    for (size_t index = first_task; index < tasks.size(); ++index) {
        for (const auto& [emitter, origin] : happenings[index].origins) breeds[emitter].flock.waiting.push_back(origin);
    }
}

/// Advances each generation of emitters to `to_tick` before the next, whose births are then all known.
void Simulation::State::travel(double to_tick, bool for_real) {
    tasks.clear();
    load = 0;
    for (Breed& breed : breeds) breed.flock.begin_leg();
    for (size_t generation = 0; generation < generations; ++generation) {
        for (int round = 0; round < most_rounds; ++round) {
            const size_t first_task = tasks.size();
            for (size_t emitter = 0; emitter < breeds.size(); ++emitter) {
                if (breeds[emitter].generation == generation) plan(emitter, to_tick);
            }
            if (tasks.size() == first_task) break;
            run_tasks(first_task, for_real);
        }
    }
}

void Simulation::State::take_steps(int64_t to_tick) {
    begin_step();
    travel(static_cast<double>(to_tick), true);
    for (const Happenings& outcome : std::span(happenings).first(tasks.size())) {
        particle_steps += outcome.particle_steps;
        crushed += outcome.crushed;
    }
    for (Breed& breed : breeds) {
        Flock& flock = breed.flock;
        flock.tally = flock.planned;
        flock.postponed = flock.waiting;
        for (Origin& origin : flock.postponed) {
            origin.step = to_tick;
            origin.tick = static_cast<double>(to_tick);
        }
        flock.consolidate(spare_blocks);
    }
    if (snowfall && to_tick == snowfall->next_settling(tick)) snowfall->cover.settle();
    tick = to_tick;
}

/// Plans the partial step from `tick` to `current_tick`, which leaves one task for each `Chunk`.
void Simulation::State::plan_present() {
    travel(present, false);
    std::ranges::sort(tasks, {}, [](const Task& task) { return std::pair(task.emitter, task.block); });
    task_rows = 0;
    size_t index = 0;
    for (size_t emitter = 0; emitter < breeds.size(); ++emitter) {
        Share& share = breeds[emitter].share = {index, 0, task_rows, 0};
        for (; index < tasks.size() && tasks[index].emitter == emitter; ++index) {
            tasks[index].first_row = task_rows;
            task_rows += tasks[index].rows;
        }
        share.parts = index - share.first_part;
        share.rows = task_rows - share.first_row;
    }
}

/// Runs a task on a copy of its block, which is valid until this thread's next call.
const Block& Simulation::State::rehearse(const Task& task, Column& age, Happenings& outcome) const {
    static thread_local Block copy;
    const Breed& breed = breeds[task.emitter];
    copy.count = 0;
    if (task.block < breed.flock.blocks.size()) {
        const Block& block = *breed.flock.blocks[task.block];
        copy.append(block, 0, block.count);
    }
    breed.stepper.run(task.leg, breed.flock.origins, copy, age, outcome);
    return copy;
}

void Simulation::State::show(size_t index, const std::function<void(const Part&)>& visitor) const {
    static thread_local Column age;
    static thread_local Happenings ignored;
    const Task& task = tasks[index];
    const Breed& breed = breeds[task.emitter];
    const Block* block = nullptr;
    if (task.block < breed.flock.blocks.size() && present == static_cast<double>(tick)) {
        block = breed.flock.blocks[task.block].get();
        measure_ages(*block, clock, present, age);
    } else {
        ignored.clear();
        block = &rehearse(task, age, ignored);
    }
    if (breed.one_in > 1) block = &thinned(*block, breed.one_in, age);
    visitor({index,
             task.emitter,
             task.first_row,
             task.rows,
             {*block, age, clock.scene_time(present), breed.stepper.key()}});
}

}  // namespace plume
