#include "sim/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>

#include "core/errors.h"
#include "core/parallel.h"
#include "sim/simulation_state.h"

namespace plume {
namespace {

/// The number of children, and so their memory, is not known in advance, so ranges are kept short.
constexpr int64_t longest_leg_with_children = 4;

Stock stock_of(const Emitter& emitter, double detail) {
    return {emitter.parent.has_value(),
            emitter.population ? std::optional(emitter.population_at(detail)) : std::nullopt,
            emitter.travel.has_value(), emitter.history};
}

}  // namespace

Simulation::Simulation(const Setup& setup) : state_(new State{setup.clock(), start_forces(setup)}) {
    State& state = *state_;
    for (size_t index = 0; index < setup.forces.size(); ++index) state.labels.push_back(label_of(setup, index));
    state.breeds.reserve(setup.emitters.size());
    if (setup.snow) state.snowfall.emplace(setup);
    SceneryCache sceneries;
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        const Emitter& emitter = setup.emitters[index];
        const size_t generation = setup.ancestors_of(emitter).size();
        assert(generation <= deepest_nesting);
        state.breeds.push_back({emitter.name, Stepper(setup, index, state.actors, sceneries), generation,
                                emitter.weight(), block_bytes(emitter), stock_of(emitter, setup.detail)});
        if (setup.snow && setup.snow->affects.includes(emitter.name)) state.breeds.back().stepper.keep_landings();
        state.generations = std::max(state.generations, generation + 1);
    }
    if (state.generations > 1) state.most_leg_steps = longest_leg_with_children;
    // A population's ids are assigned round by round within a step, so with longer ranges they would depend on the
    // range's length. A force that evolves must step together with the particles.
    if (std::ranges::any_of(state.breeds,
                            [](const State::Breed& breed) { return breed.stock.population.has_value(); }) ||
        std::ranges::any_of(state.actors, &Actor::evolves)) {
        state.most_leg_steps = 1;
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
    state.plan_present();
}

Checkpoint Simulation::checkpoint() const {
    const State& state = *state_;
    assert(state.tick >= 0);
    Checkpoint saved{state.clock, state.tick, state.begun_step, state.particle_steps, state.crushed};
    for (const State::Breed& breed : state.breeds) {
        SavedFlock& flock = saved.flocks[breed.name];
        flock = {breed.stock,
                 {},
                 breed.flock.tally,
                 breed.flock.postponed,
                 breed.stepper.births().count_by(static_cast<double>(state.tick))};
        flock.blocks.reserve(breed.flock.blocks.size());
        for (const auto& block : breed.flock.blocks) flock.blocks.push_back(*block);
    }
    for (size_t index = 0; index < state.actors.size(); ++index) {
        if (state.actors[index]->evolves()) saved.memories[state.labels[index]] = state.actors[index]->memory();
    }
    if (state.snowfall) saved.snow = state.snowfall->cover;
    return saved;
}

void Simulation::restore(const Checkpoint& checkpoint) {
    State& state = *state_;
    assert(checkpoint.clock.warmup == state.clock.warmup &&
           checkpoint.clock.steps_per_second == state.clock.steps_per_second);
    state.tick = checkpoint.tick;
    state.present = static_cast<double>(checkpoint.tick);
    state.begun_step = checkpoint.begun_step;
    state.particle_steps = checkpoint.particle_steps;
    state.crushed = checkpoint.crushed;
    for (State::Breed& breed : state.breeds) {
        const auto saved = checkpoint.flocks.find(breed.name);
        breed.flock = revive(saved != checkpoint.flocks.end() ? &saved->second : nullptr, breed.stock,
                             breed.stepper.births(), state.clock, state.tick);
    }
    for (size_t index = 0; index < state.actors.size(); ++index) {
        const auto saved = checkpoint.memories.find(state.labels[index]);
        if (saved != checkpoint.memories.end()) state.actors[index]->recall(saved->second, state.begun_step);
    }
    if (state.snowfall && checkpoint.snow) state.snowfall->cover.take_over(*checkpoint.snow);
    state.plan_present();
}

void Simulation::limit_particles(double count) {
    state_->particle_limit = count;
}

void Simulation::show_one_in(size_t emitter, uint32_t particles) {
    state_->breeds[emitter].one_in = particles;
}

std::vector<Vec3> Simulation::air_at(size_t emitter, std::span<const Vec3> places) const {
    return state_->breeds[emitter].stepper.air_at(places, state_->present);
}

size_t Simulation::part_count() const {
    return state_->tasks.size();
}

size_t Simulation::row_bound() const {
    return state_->task_rows;
}

Simulation::Share Simulation::share_of(size_t emitter) const {
    return state_->breeds[emitter].share;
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
            RandomKey key(part.batch.key.bits() + block.lots[row]);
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

const SnowCover* Simulation::snow() const {
    return state_->snowfall ? &state_->snowfall->cover : nullptr;
}

SnowCover* Simulation::snow() {
    return state_->snowfall ? &state_->snowfall->cover : nullptr;
}

uint64_t Simulation::crushed() const {
    return state_->crushed;
}

}  // namespace plume
