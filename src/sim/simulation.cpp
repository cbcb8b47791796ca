#include "sim/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>

#include "core/errors.h"
#include "core/parallel.h"
#include "sim/motion.h"
#include "sim/setup.h"
#include "sim/stepper.h"

namespace plume {
namespace {

/// A block takes up to this many steps while it is in the cache.
constexpr int64_t longest_leg = 32;
/// Room for a leg's newborns is made before the dead give theirs back, so legs with many are cut short.
constexpr uint64_t most_births_in_a_leg = 1 << 18;

/// One emitter's particles.
struct Flock {
    std::string name;
    Stepper stepper;
    std::vector<std::unique_ptr<Block>> blocks;  ///< In order of birth.
    uint64_t born = 0;

    uint64_t births_until(double tick) const { return std::max(stepper.births().count_by(tick), born) - born; }
};

/// The work on one block. `block` may be past the flock's last, for newborns that do not fit in.
struct Task {
    size_t flock;
    size_t block;
    size_t first_row;
    size_t rows;
    Leg leg;
};

}  // namespace

struct Simulation::State {
    Clock clock;
    std::vector<std::unique_ptr<Actor>> actors;
    std::vector<Flock> flocks;
    std::vector<std::unique_ptr<Block>> spare_blocks;
    std::vector<Task> tasks;
    size_t task_rows = 0;
    int64_t tick = -1;    ///< Where the blocks stand.
    double present = -1;  ///< In ticks; less than a step further on.
    int64_t begun_step = -1;
    std::atomic<uint64_t> particle_steps = 0;

    void plan(double to_tick);
    int64_t leg_length(int64_t last_tick) const;
    void begin_step();
    void take_steps(int64_t to_tick);
    void consolidate(Flock& flock);
    void show(size_t index, const std::function<void(const Part&)>& visitor) const;
};

void Simulation::State::plan(double to_tick) {
    tasks.clear();
    task_rows = 0;
    for (size_t index = 0; index < flocks.size(); ++index) {
        const Flock& flock = flocks[index];
        uint64_t next_id = flock.born;
        const uint64_t end_id = next_id + flock.births_until(to_tick);
        if (end_id > std::numeric_limits<uint32_t>::max()) {
            throw InputError(fmt::format("emitter \"{}\" passes the limit of 2^32 births at {:.6g} s; lower its rate",
                                         flock.name, clock.time_of(to_tick)));
        }
        for (size_t block = 0; block < flock.blocks.size() || next_id < end_id; ++block) {
            const size_t present_rows = block < flock.blocks.size() ? flock.blocks[block]->count : 0;
            const size_t room = block + 1 < flock.blocks.size() ? 0 : block_capacity - present_rows;
            const size_t newborns = std::min<uint64_t>(room, end_id - next_id);
            tasks.push_back({index, block, task_rows, present_rows + newborns, {tick, to_tick, next_id, newborns}});
            next_id += newborns;
            task_rows += present_rows + newborns;
            if (static_cast<double>(task_rows) > most_particles + most_births_in_a_leg) {
                throw InputError(fmt::format("over {:.0f} particles are alive at {:.6g} s; lower a rate or a life",
                                             most_particles, clock.time_of(to_tick)));
            }
        }
    }
}

int64_t Simulation::State::leg_length(int64_t last_tick) const {
    if (std::any_of(actors.begin(), actors.end(), [](const auto& actor) { return actor->evolves(); })) return 1;
    for (int64_t length = std::min(longest_leg, last_tick - tick);; length /= 2) {
        uint64_t births = 0;
        for (const Flock& flock : flocks) births += flock.births_until(static_cast<double>(tick + length));
        if (length == 1 || births <= most_births_in_a_leg) return length;
    }
}

void Simulation::State::begin_step() {
    if (begun_step >= tick) return;
    begun_step = tick;
    for (const auto& actor : actors) actor->begin_step(tick);
}

void Simulation::State::take_steps(int64_t to_tick) {
    begin_step();
    plan(static_cast<double>(to_tick));
    for (const Task& task : tasks) {
        Flock& flock = flocks[task.flock];
        flock.born += task.leg.newborns;
        if (task.block < flock.blocks.size()) continue;
        flock.blocks.emplace_back();
        if (spare_blocks.empty()) continue;
        flock.blocks.back() = std::move(spare_blocks.back());
        spare_blocks.pop_back();
    }
    parallel_for(tasks.size(), [this](size_t index) {
        static thread_local Column age;
        const Task& task = tasks[index];
        std::unique_ptr<Block>& block = flocks[task.flock].blocks[task.block];
        if (!block) block = std::make_unique<Block>();  // here, so that all threads share the page faults
        particle_steps += flocks[task.flock].stepper.run(task.leg, *block, age);
    });
    for (Flock& flock : flocks) consolidate(flock);
    tick = to_tick;
}

/// Joins neighbours that fit in one block, so that on average blocks stay more than half full.
void Simulation::State::consolidate(Flock& flock) {
    size_t kept = 0;
    for (std::unique_ptr<Block>& block : flock.blocks) {
        if (kept > 0 && flock.blocks[kept - 1]->count + block->count <= block_capacity) {
            flock.blocks[kept - 1]->append(*block, 0, block->count);
            block->count = 0;
        }
        if (block->count == 0) {
            spare_blocks.push_back(std::move(block));
        } else {
            std::swap(flock.blocks[kept++], block);
        }
    }
    flock.blocks.resize(kept);
}

void Simulation::State::show(size_t index, const std::function<void(const Part&)>& visitor) const {
    static thread_local Column age;
    static thread_local Block copy;
    const Task& task = tasks[index];
    const Flock& flock = flocks[task.flock];
    const Block* block = task.block < flock.blocks.size() ? flock.blocks[task.block].get() : nullptr;
    if (block != nullptr && present == static_cast<double>(tick)) {
        measure_ages(*block, clock, present, age);
    } else {
        copy.count = 0;
        if (block != nullptr) copy.append(*block, 0, block->count);
        flock.stepper.run(task.leg, copy, age);
        block = &copy;
    }
    visitor({index, task.flock, task.first_row, task.rows, {*block, age, clock.time_of(present), flock.stepper.key()}});
}

Simulation::Simulation(const Setup& setup)
    : state_(new State{{setup.warmup, setup.steps_per_second}, start_forces(setup)}) {
    state_->flocks.reserve(setup.emitters.size());
    SceneryCache sceneries;
    for (const Emitter& emitter : setup.emitters) {
        state_->flocks.push_back({emitter.name, Stepper(setup, emitter, state_->actors, sceneries)});
    }
}

Simulation::~Simulation() = default;

void Simulation::advance_to(double time) {
    State& state = *state_;
    const double target = std::max(0.0, state.clock.tick_of(time));
    assert(target >= state.present);
    if (target > most_steps) {
        throw InputError(
            fmt::format("{:.6g} s is {:.3g} steps from the start, and the limit is {:.3g}; lower "
                        "`steps_per_second` or the time",
                        time, target, most_steps));
    }
    const auto last_tick = static_cast<int64_t>(target);
    while (state.tick < last_tick) state.take_steps(state.tick + state.leg_length(last_tick));
    state.present = target;
    if (target > static_cast<double>(last_tick)) state.begin_step();
    state.plan(target);
}

size_t Simulation::part_count() const {
    return state_->tasks.size();
}

size_t Simulation::row_bound() const {
    return state_->task_rows;
}

void Simulation::visit(const std::function<void(const Part&)>& visitor) const {
    parallel_for(part_count(), [&](size_t index) { state_->show(index, visitor); });
}

void Simulation::visit_in_order(const std::function<void(const Part&)>& visitor) const {
    for (size_t index = 0; index < part_count(); ++index) state_->show(index, visitor);
}

Simulation::Census Simulation::census() const {
    std::atomic<size_t> particles = 0;
    std::atomic<uint64_t> hash = 0;
    visit([&](const Part& part) {
        const Block& block = part.batch.block;
        const auto pair = [](float high, float low) {
            return uint64_t{std::bit_cast<uint32_t>(high)} << 32 | std::bit_cast<uint32_t>(low);
        };
        // A sum over the particles does not depend on how they are split into blocks.
        uint64_t sum = 0;
        for (size_t row = 0; row < block.count; ++row) {
            RandomKey key(part.batch.key.bits() + block.ids[row]);
            for (int axis = 0; axis < 3; ++axis) {
                key = RandomKey(key.bits() + pair(block.position[axis][row], block.velocity[axis][row]));
            }
            sum += RandomKey(key.bits() + pair(part.batch.age[row], block.life[row])).bits();
        }
        hash += sum;
        particles += block.count;
    });
    return {particles, hash};
}

uint64_t Simulation::particle_steps() const {
    return state_->particle_steps;
}

}  // namespace plume
