#include "sim/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>

#include "core/errors.h"
#include "core/parallel.h"
#include "geometry/volume/volume.h"
#include "sim/simulation_state.h"

namespace plume {
namespace {

/// The number of children, and so their memory, is not known in advance, so ranges are kept short.
constexpr int64_t max_range_steps_with_children = 4;

ParticleLayout layout_of(const SimulationSetup& setup, const Emitter& emitter) {
    return {emitter.parent.has_value(),
            emitter.population ? std::optional(emitter.population_at(setup.detail)) : std::nullopt,
            emitter.travel.has_value(), setup.look_inputs_of(emitter).history};
}

const air::GasGrid& gas_named(const SimulationSetup& setup, std::span<const std::unique_ptr<AirSimulation>> boxes,
                              const std::string& name) {
    const auto found = std::ranges::find_if(
        boxes, [&](const auto& box) { return box->gas() != nullptr && setup.forces[box->force_index()].name == name; });
    assert(found != boxes.end());
    return *(*found)->gas();
}

}  // namespace

Simulation::Simulation(const SimulationSetup& setup) : state_(new State{setup.clock()}) {
    State& state = *state_;
    for (size_t index = 0; index < setup.forces.size(); ++index) {
        if (air::as_air(setup.forces[index]) != nullptr)
            state.air_boxes.push_back(std::make_unique<AirSimulation>(setup, index));
        if (air::has_volume(setup.forces[index]) && setup.loop_steps > 0)
            state.looped_volumes.push_back(std::make_unique<LoopedVolume>(setup, index));
    }
    state.force_fields = create_force_fields(setup, state.air_boxes);
    state.emitters.reserve(setup.emitters.size());
    if (setup.snow) state.snow_system.emplace(setup);
    CollisionWorldCache world_cache(setup.colliders, setup.steps_per_second, setup.warmup);
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        const Emitter& emitter = setup.emitters[index];
        const size_t generation = setup.ancestors_of(emitter).size();
        assert(generation <= max_child_depth);
        state.emitters.push_back({emitter.name, Stepper(setup, index, state.force_fields, world_cache), generation,
                                  setup.particle_cost(emitter), block_bytes(setup, emitter),
                                  layout_of(setup, emitter)});
        if (setup.snow && setup.snow->affects.includes(emitter.name)) state.emitters.back().stepper.record_landings();
        if (emitter.in_flame) {
            State::EmitterState& emitter_state = state.emitters.back();
            emitter_state.flame = std::make_unique<FlameSampler>(gas_named(setup, state.air_boxes, *emitter.in_flame));
            emitter_state.stepper.spawn_in_flame(*emitter_state.flame);
        }
        state.generations = std::max(state.generations, generation + 1);
    }
    state.update_flames();
    if (state.generations > 1) state.max_range_steps = max_range_steps_with_children;
    // A population's ids are assigned round by round within a step, so with longer ranges they would depend on the
    // range's length. The air must step together with the particles, and all blocks share a deforming collider's pose.
    if (std::ranges::any_of(
            state.emitters,
            [](const State::EmitterState& emitter_state) { return emitter_state.layout.population.has_value(); }) ||
        !std::ranges::all_of(state.air_boxes, &AirSimulation::is_frozen) ||
        std::ranges::any_of(setup.colliders, &Collider::deforms)) {
        state.max_range_steps = 1;
    }
}

Simulation::~Simulation() = default;

void Simulation::advance_to(double time) {
    State& state = *state_;
    const double target = std::max(0.0, state.clock.tick_of(time));
    assert(target >= state.current_tick);
    if (target > max_steps) {
        throw InputError(
            fmt::format("{:.6g} s is {:.3g} steps from the start, and the limit is {:.3g}; lower "
                        "`steps_per_second` or the time",
                        time, target, max_steps));
    }
    const auto last_tick = static_cast<int64_t>(target);
    while (state.tick < last_tick) state.take_steps(state.tick + state.range_length(last_tick));
    state.current_tick = target;
    if (target > static_cast<double>(last_tick)) state.step_air();
    state.plan_chunks();
}

Checkpoint Simulation::checkpoint() const {
    const State& state = *state_;
    assert(state.tick >= 0);
    Checkpoint saved{state.clock, state.tick, state.last_air_step, state.particle_steps, state.crushed};
    for (const State::EmitterState& emitter_state : state.emitters) {
        SavedPool& pool = saved.pools[emitter_state.name];
        pool = {emitter_state.layout,
                {},
                emitter_state.pool.counts,
                emitter_state.pool.deferred,
                emitter_state.stepper.births().count_by(static_cast<double>(state.tick))};
        pool.blocks.reserve(emitter_state.pool.blocks.size());
        for (const auto& block : emitter_state.pool.blocks) pool.blocks.push_back(*block);
    }
    for (const auto& box : state.air_boxes) {
        if (!box->is_frozen()) saved.air_states[box->label()] = box->save_state();
    }
    if (state.snow_system) saved.snow = state.snow_system->cover;
    return saved;
}

void Simulation::restore(const Checkpoint& checkpoint) {
    State& state = *state_;
    assert(checkpoint.clock.warmup == state.clock.warmup &&
           checkpoint.clock.steps_per_second == state.clock.steps_per_second);
    state.tick = checkpoint.tick;
    state.current_tick = static_cast<double>(checkpoint.tick);
    state.last_air_step = checkpoint.last_air_step;
    state.particle_steps = checkpoint.particle_steps;
    state.crushed = checkpoint.crushed;
    for (State::EmitterState& emitter_state : state.emitters) {
        const auto saved = checkpoint.pools.find(emitter_state.name);
        emitter_state.pool =
            restore_pool(saved != checkpoint.pools.end() ? &saved->second : nullptr, emitter_state.layout,
                         emitter_state.stepper.births(), state.clock, state.tick);
    }
    for (const auto& box : state.air_boxes) {
        const auto saved = checkpoint.air_states.find(box->label());
        if (saved != checkpoint.air_states.end()) box->restore_state(saved->second, state.last_air_step);
    }
    state.update_flames();
    if (state.snow_system && checkpoint.snow) state.snow_system->cover.copy_depths_from(*checkpoint.snow);
    state.plan_chunks();
}

void Simulation::set_particle_limit(double count) {
    state_->particle_limit = count;
}

void Simulation::set_decimation(size_t emitter, uint32_t factor) {
    state_->emitters[emitter].decimation = factor;
}

std::vector<Vec3> Simulation::air_velocity_at(size_t emitter, std::span<const Vec3> positions) const {
    return state_->emitters[emitter].stepper.air_velocity_at(positions, state_->current_tick);
}

void Simulation::clip_flight(size_t emitter, const ParticleBatch& batch, Column& before, Column& after) const {
    state_->emitters[emitter].stepper.clip_flight(batch, before, after);
}

size_t Simulation::chunk_count() const {
    return state_->tasks.size();
}

size_t Simulation::row_capacity() const {
    return state_->task_rows;
}

Simulation::EmitterRange Simulation::range_of(size_t emitter) const {
    return state_->emitters[emitter].chunk_range;
}

void Simulation::visit(const std::function<void(const Chunk&)>& visitor) const {
    parallel_for(chunk_count(), [&](size_t index) { state_->visit_chunk(index, false, visitor); });
}

void Simulation::visit_and_cache(const std::function<void(const Chunk&)>& visitor) const {
    state_->size_chunk_cache();
    parallel_for(chunk_count(), [&](size_t index) { state_->visit_chunk(index, true, visitor); });
}

void Simulation::visit_in_order(const std::function<void(const Chunk&)>& visitor) const {
    for (size_t index = 0; index < chunk_count(); ++index) state_->visit_chunk(index, false, visitor);
}

Simulation::Summary Simulation::summary() const {
    std::atomic<size_t> particles = 0;
    std::atomic<uint64_t> hash = 0;
    visit([&](const Chunk& chunk) {
        const Block& block = chunk.batch.block;
        const auto pack = [](float high, float low) {
            return uint64_t{std::bit_cast<uint32_t>(high)} << 32 | std::bit_cast<uint32_t>(low);
        };
        // A sum over the particles does not depend on how they are split into blocks.
        uint64_t sum = 0;
        for (size_t row = 0; row < block.count; ++row) {
            RandomKey key(chunk.batch.key.bits() + block.seeds[row]);
            for (int axis = 0; axis < 3; ++axis) {
                key = RandomKey(key.bits() + pack(block.position[axis][row], block.velocity[axis][row]));
            }
            sum += RandomKey(key.bits() + pack(chunk.batch.age[row], block.life[row])).bits();
        }
        hash += sum;
        particles += block.count;
    });
    for (const auto& box : state_->air_boxes) hash += box->gas() != nullptr && !box->is_frozen() ? box->gas_hash() : 0;
    for (const auto& looped : state_->looped_volumes) hash += looped->hash_at(state_->current_tick);
    return {particles, hash};
}

uint64_t Simulation::particle_steps() const {
    return state_->particle_steps;
}

std::vector<const AirSimulation*> Simulation::air_boxes() const {
    std::vector<const AirSimulation*> boxes;
    boxes.reserve(state_->air_boxes.size());
    for (const auto& box : state_->air_boxes) boxes.push_back(box.get());
    return boxes;
}

std::vector<Volume> Simulation::volumes() const {
    const double steps_ago = static_cast<double>(state_->last_air_step + 1) - state_->current_tick;
    std::vector<Volume> volumes;
    for (const auto& box : state_->air_boxes) {
        if (box->gas() != nullptr && !box->is_frozen()) volumes.push_back(box->volume(steps_ago));
    }
    for (const auto& looped : state_->looped_volumes)
        std::ranges::move(looped->volumes_at(state_->current_tick), std::back_inserter(volumes));
    return volumes;
}

const SnowCover* Simulation::snow() const {
    return state_->snow_system ? &state_->snow_system->cover : nullptr;
}

SnowCover* Simulation::snow() {
    return state_->snow_system ? &state_->snow_system->cover : nullptr;
}

uint64_t Simulation::crushed() const {
    return state_->crushed;
}

}  // namespace plume
