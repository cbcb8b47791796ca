/// The scheduler of `Simulation`: cuts time into ranges of steps, and each range into parallel tasks, one per block.

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "core/errors.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "sim/simulation_state.h"
#include "sim/step/integrator.h"
#include "sim/step/state_limits.h"

namespace plume {
namespace {

/// Memory for a range's newborns is allocated before the dead free theirs, so ranges with many births are shortened.
constexpr uint64_t max_births_per_range = 1 << 18;
/// How often in one step a population's replacements may die and be replaced. Further ones wait for the next step.
constexpr int max_respawn_rounds = 16;

/// Returns a copy with only every `decimation`th id. It is valid until this thread's next call.
const Block& subsampled_copy(const Block& block, uint32_t decimation, Column& age) {
    static thread_local Block subset;
    subset.count = 0;
    subset.append(block, 0, block.count);
    expand_uniform(age, subset.count);
    for (size_t row = 0; row < subset.count; ++row) {
        if (subset.ids[row] % decimation != 0) age.rows[row] = subset.life[row];
    }
    subset.remove_dead(age);
    return subset;
}

/// Returns a copy with runaway particles held at the bound. Stepping clamps them only now and then, since doing so in
/// every step would slow the integrator. The copy is valid until this thread's next call.
const Block& clamped_copy(const Block& block) {
    static thread_local Block clamped;
    clamped = block;
    clamp_to_max_state(clamped);
    return clamped;
}

}  // namespace

/// The number of steps in the next range: the longest that stays within the limits above and the snow's next update.
int64_t Simulation::State::range_length(int64_t last_tick) const {
    if (snow_system) last_tick = std::min(last_tick, snow_system->next_settling(tick));
    for (int64_t length = std::min(max_range_steps, last_tick - tick);; length /= 2) {
        if (length == 1) return length;
        uint64_t births = 0;
        for (const EmitterState& emitter_state : emitters) {
            const uint64_t due = emitter_state.stepper.births().count_by(static_cast<double>(tick + length));
            births += due - std::min(due, emitter_state.pool.counts.scheduled);
        }
        if (births <= max_births_per_range) return length;
    }
}

/// Simulates the air through the step that starts at `tick`, unless a partial step already has.
void Simulation::State::step_air() {
    if (last_air_step >= tick) return;
    last_air_step = tick;
    for (const auto& box : air_boxes) {
        if (box->is_frozen()) continue;
        box->sources().for_each_particle_source([&](air::ParticleSource& source) {
            source.collect(emitters[source.emitter()].pool.blocks, emitters[source.emitter()].stepper, tick);
        });
        box->take_step(tick);
    }
    update_flames();
}

void Simulation::State::update_flames() {
    for (EmitterState& emitter_state : emitters) {
        if (emitter_state.flame) emitter_state.flame->update();
    }
}

void Simulation::State::throw_particle_limit(size_t emitter, double to_tick) const {
    throw InputError(fmt::format(
        "emitter \"{}\" takes the scene past the limit of {:.0f} particles at {:.6g} s; lower a rate, count or life",
        emitters[emitter].name, particle_limit, clock.time_of(to_tick)));
}

/// Adds tasks for the emitter's blocks that have none yet, and for the births that are due.
void Simulation::State::plan_tasks(size_t emitter, double to_tick) {
    EmitterState& emitter_state = emitters[emitter];
    ParticlePool& pool = emitter_state.pool;
    const BirthSchedule& births = emitter_state.stepper.births();
    if (emitter_state.layout.population) pool.queue_scheduled(births, tick, to_tick);
    uint64_t due = pool.plan_scheduled(births, to_tick) + pool.plan_pending();
    // With no flame nothing is born. The ids are still used up, since an id fixes its birth time.
    if (emitter_state.flame && !emitter_state.flame->is_burning()) due = 0;

    const size_t blocks = pool.blocks.size();
    size_t rows = due;
    for (size_t block = pool.planned_blocks; block < blocks; ++block) rows += pool.blocks[block]->count;
    particle_load += static_cast<double>(rows) * static_cast<double>(emitter_state.particle_cost);
    if (pool.planned.born > std::numeric_limits<uint32_t>::max()) {
        throw InputError(fmt::format("emitter \"{}\" passes the limit of 2^32 births at {:.6g} s; lower its rate",
                                     emitter_state.name, clock.time_of(to_tick)));
    }
    if (particle_load > particle_limit + max_births_per_range) throw_particle_limit(emitter, to_tick);

    for (size_t& block = pool.planned_blocks; block < blocks || due > 0; ++block) {
        const size_t existing_rows = block < blocks ? pool.blocks[block]->count : 0;
        const size_t newborns = std::min<uint64_t>(block + 1 < blocks ? 0 : block_capacity - existing_rows, due);
        tasks.push_back({emitter, block, existing_rows + newborns, {tick, to_tick, pool.planned.born - due, newborns}});
        due -= newborns;
    }
}

/// Gives each task a slot in its pool, filled from `free_blocks` if possible. `run_tasks` allocates the others.
void Simulation::State::reserve_blocks(size_t first_task) {
    size_t new_bytes = 0;
    for (const Task& task : std::span(tasks).subspan(first_task)) {
        EmitterState& emitter_state = emitters[task.emitter];
        Blocks& blocks = emitter_state.pool.blocks;
        if (task.block < blocks.size()) continue;
        blocks.emplace_back();
        if (free_blocks.empty()) {
            new_bytes += emitter_state.block_bytes;
            continue;
        }
        blocks.back() = std::move(free_blocks.back());
        free_blocks.pop_back();
    }
    require_memory(new_bytes);
}

/// Runs the tasks from `first_task` on, and queues the spawn events that they cause. Without `commit` it is a dry run:
/// only the tasks that can cause spawns are run, on copies.
void Simulation::State::run_tasks(size_t first_task, bool commit) {
    if (commit) reserve_blocks(first_task);
    if (task_events.size() < tasks.size()) task_events.resize(tasks.capacity());
    std::atomic<size_t> spawn_count = 0;
    parallel_for(tasks.size() - first_task, [&](size_t offset) {
        static thread_local Column age;
        const Task& task = tasks[first_task + offset];
        StepEvents& events = task_events[first_task + offset];
        events.clear();
        EmitterState& emitter_state = emitters[task.emitter];
        if (commit) {
            std::unique_ptr<Block>& block = emitter_state.pool.blocks[task.block];
            if (!block) block = std::make_unique<Block>();  // here, so that all threads share the page faults
            emitter_state.stepper.run(task.range, emitter_state.pool.spawns, *block, age, events);
            if (snow_system) snow_system->land(task.emitter, events.landings);
        } else if (emitter_state.stepper.has_sub_emitters() && task.range.to_tick > static_cast<double>(tick)) {
            static thread_local Block copy;
            step_copy(task, copy, age, events);
        }
        // Collisions can spawn faster than `plan_tasks` checks the limit. An event is copied twice before its birth.
        if (events.spawns.empty()) return;
        require_memory(3 * events.spawns.size() * sizeof(SpawnEvent));
        if (static_cast<double>(spawn_count += events.spawns.size()) > particle_limit + max_births_per_range) {
            throw_particle_limit(events.spawns.back().first, task.range.to_tick);
        }
    });
    for (size_t index = first_task; index < tasks.size(); ++index) {
        for (const auto& [emitter, spawn] : task_events[index].spawns) emitters[emitter].pool.pending.push_back(spawn);
    }
}

/// Advances each generation of emitters to `to_tick` before the next, whose births are then all known.
void Simulation::State::run_generations(double to_tick, bool commit) {
    tasks.clear();
    particle_load = 0;
    for (EmitterState& emitter_state : emitters) emitter_state.pool.begin_range();
    for (size_t generation = 0; generation < generations; ++generation) {
        for (int round = 0; round < max_respawn_rounds; ++round) {
            const size_t first_task = tasks.size();
            for (size_t emitter = 0; emitter < emitters.size(); ++emitter) {
                if (emitters[emitter].generation == generation) plan_tasks(emitter, to_tick);
            }
            if (tasks.size() == first_task) break;
            run_tasks(first_task, commit);
        }
    }
}

void Simulation::State::take_steps(int64_t to_tick) {
    step_air();
    run_generations(static_cast<double>(to_tick), true);
    for (const StepEvents& events : std::span(task_events).first(tasks.size())) {
        particle_steps += events.particle_steps;
        crushed += events.crushed;
    }
    for (EmitterState& emitter_state : emitters) {
        ParticlePool& pool = emitter_state.pool;
        pool.counts = pool.planned;
        pool.deferred = pool.pending;
        for (SpawnEvent& spawn : pool.deferred) {
            spawn.step = to_tick;
            spawn.tick = static_cast<double>(to_tick);
        }
        pool.merge_blocks(free_blocks);
    }
    if (snow_system && to_tick == snow_system->next_settling(tick)) snow_system->cover.settle();
    tick = to_tick;
}

/// Plans the partial step from `tick` to `current_tick`, which leaves one task for each `Chunk`.
void Simulation::State::plan_chunks() {
    run_generations(current_tick, false);
    std::ranges::sort(tasks, {}, [](const Task& task) { return std::pair(task.emitter, task.block); });
    task_rows = 0;
    size_t index = 0;
    for (size_t emitter = 0; emitter < emitters.size(); ++emitter) {
        EmitterRange& chunk_range = emitters[emitter].chunk_range = {index, 0, task_rows, 0};
        for (; index < tasks.size() && tasks[index].emitter == emitter; ++index) {
            tasks[index].first_row = task_rows;
            task_rows += tasks[index].rows;
        }
        chunk_range.chunks = index - chunk_range.first_chunk;
        chunk_range.rows = task_rows - chunk_range.first_row;
        const ParticlePool& pool = emitters[emitter].pool;
        chunk_range.first_id = pool.blocks.empty() ? pool.counts.born : pool.blocks[0]->ids[0];
        chunk_range.end_id = pool.planned.born;
    }
}

/// Gives a cache slot to as many chunks as fit in `max_chunk_cache_bytes`.
void Simulation::State::size_chunk_cache() {
    size_t bytes_left = max_chunk_cache_bytes;
    for (EmitterState& emitter_state : emitters) {
        const size_t copy_bytes = emitter_state.block_bytes + sizeof(Column);
        emitter_state.chunk_cache.resize(std::min(emitter_state.chunk_range.chunks, bytes_left / copy_bytes));
        bytes_left -= emitter_state.chunk_cache.size() * copy_bytes;
    }
}

/// Runs a task on a copy of its block.
void Simulation::State::step_copy(const Task& task, Block& copy, Column& age, StepEvents& events) const {
    const EmitterState& emitter_state = emitters[task.emitter];
    copy.count = 0;
    if (task.block < emitter_state.pool.blocks.size()) {
        const Block& block = *emitter_state.pool.blocks[task.block];
        copy.append(block, 0, block.count);
    }
    emitter_state.stepper.run(task.range, emitter_state.pool.spawns, copy, age, events);
}

void Simulation::State::visit_chunk(size_t index, bool fill_cache, const std::function<void(const Chunk&)>& visitor) {
    static thread_local SteppedCopy scratch;
    static thread_local StepEvents ignored;
    ignored.clear();
    Task& task = tasks[index];
    EmitterState& emitter_state = emitters[task.emitter];
    const Block* block = &scratch.block;
    if (task.block < emitter_state.pool.blocks.size() && current_tick == static_cast<double>(tick)) {
        block = emitter_state.pool.blocks[task.block].get();
        compute_ages(*block, clock, current_tick, scratch.age);
    } else if (task.is_cached || (fill_cache && task.block < emitter_state.chunk_cache.size())) {
        std::unique_ptr<SteppedCopy>& cached = emitter_state.chunk_cache[task.block];
        if (!cached) cached = std::make_unique<SteppedCopy>();
        if (!task.is_cached) {
            step_copy(task, cached->block, cached->age, ignored);
            task.is_cached = true;
        }
        block = &cached->block;
        scratch.age = cached->age;
    } else {
        step_copy(task, scratch.block, scratch.age, ignored);
    }
    if (emitter_state.decimation > 1) block = &subsampled_copy(*block, emitter_state.decimation, scratch.age);
    if (block->has_runaways) block = &clamped_copy(*block);
    visitor({index,
             task.emitter,
             task.first_row,
             task.rows,
             {*block, scratch.age, clock.scene_time(current_tick), emitter_state.stepper.key()}});
}

}  // namespace plume
