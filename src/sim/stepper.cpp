#include "sim/stepper.h"

#include <algorithm>
#include <cassert>

#include "sim/motion.h"
#include "sim/setup.h"

namespace plume {
namespace {

/// No force can grow a particle's state from `max_state_magnitude` to infinity in this many steps.
constexpr int64_t steps_between_bounds = 16;

}  // namespace

std::string label_of(const Setup& setup, size_t index) {
    const Force& force = setup.forces[index];
    if (!force.name.empty()) return force.name;
    const auto same_type = [&](const Force& other) { return other.kind.index() == force.kind.index(); };
    const auto earlier = std::count_if(setup.forces.data(), &force, same_type);
    return std::string(std::visit([](const auto& kind) { return kind.type; }, force.kind)) + std::to_string(earlier);
}

std::vector<std::unique_ptr<Actor>> start_forces(const Setup& setup) {
    std::vector<std::unique_ptr<Actor>> actors;
    for (size_t index = 0; index < setup.forces.size(); ++index) {
        const Surroundings surroundings{setup, RandomKey(setup.seed) / "force" / label_of(setup, index)};
        actors.push_back(
            std::visit([&](const auto& kind) { return kind.start(surroundings); }, setup.forces[index].kind));
    }
    return actors;
}

/// Working memory, one for each thread, so that a step allocates nothing.
struct Stepper::Scratch {
    Block nursery;
    Column span, strength, drag, age_at_end, life_at_start;
    Columns midway, end_position, end_velocity;
    Pushes pushes;
    DragFactors factors;
    Impacts impacts;
};

Stepper::Stepper(const Setup& setup, size_t emitter, std::span<const std::unique_ptr<Actor>> actors,
                 SceneryCache& sceneries)
    : clock_(setup.clock_of(setup.emitters[emitter])),
      key_(setup.key_of(setup.emitters[emitter])),
      source_(setup.emitters[emitter], setup.emitters[emitter].detail_of(setup.detail), clock_, key_),
      drag_(setup.emitters[emitter].drag, "drag"),
      history_(setup.emitters[emitter].history),
      wrap_(setup.emitters[emitter].wrap),
      obstacles_(setup, setup.emitters[emitter], sceneries) {
    const Emitter& own = setup.emitters[emitter];
    for (size_t index = 0; index < actors.size(); ++index) {
        const Force& force = setup.forces[index];
        if (!force.affects.includes(own.name)) continue;
        influences_.push_back(
            {actors[index].get(), Track(force.strength, "strength of " + label_of(setup, index)), force.region});
        needs_midway_ = needs_midway_ || actors[index]->reads_particles() || force.region;
        needs_ages_ = needs_ages_ || influences_.back().strength.reads_age();
    }
    for (size_t other = 0; other < setup.emitters.size(); ++other) {
        const std::optional<Parent>& parent = setup.emitters[other].parent;
        if (other == emitter ? own.population_at(setup.detail) > 0 : parent && parent->name == own.name) {
            triggers_.emplace_back(setup, emitter, other);
        }
    }
    needs_ages_ =
        needs_ages_ || needs_midway_ || drag_.reads_age() || !obstacles_.empty() || own.travel || is_watched();
}

/// Computes for how long each particle moves in this step. Returns false if none moves.
bool Stepper::measure(const Slice& slice, const Block& block, const Column& age, Scratch& scratch) const {
    const auto seconds =
        static_cast<float>((slice.end_tick - static_cast<double>(slice.step)) / clock_.steps_per_second);
    const bool uneven = slice.has_newborns || !block.travel.empty() ||
                        (!obstacles_.empty() && extent_of(block.mobility, block.count).low <= 0);
    if (uneven || is_watched()) measure_ages(block, clock_, slice.end_tick, scratch.age_at_end);
    if (!uneven) {
        scratch.span.fill(seconds);
        return true;
    }
    measure_spans(block, scratch.age_at_end, slice.step, seconds, scratch.span);
    if (block.travel.empty()) return true;
    cut_spans_short(block, age, scratch.span);
    return extent_of(scratch.span, block.count).high > 0;
}

void Stepper::gather_pushes(const Slice& slice, const Batch& batch, Scratch& scratch) const {
    if (needs_midway_) look_ahead(batch.block, scratch.span, scratch.midway);
    const Stride stride{batch, scratch.midway, clock_.step_in_lap(slice.step), batch.time, 1 / clock_.steps_per_second};
    for (const Influence& influence : influences_) {
        influence.strength.evaluate(batch, scratch.strength);
        if (influence.region) influence.region->confine(scratch.midway, batch.count(), scratch.strength);
        influence.actor->act(stride, scratch.strength, scratch.pushes);
    }
}

std::vector<Vec3> Stepper::air_at(std::span<const Vec3> places, double tick) const {
    assert(places.size() <= block_capacity);
    const auto scratch = std::make_unique<Scratch>();
    Block& probes = scratch->nursery;
    probes.count = places.size();
    for (size_t row = 0; row < places.size(); ++row) {
        probes.position.set(row, places[row]);
        probes.life.rows[row] = 1;
    }
    Column age;
    age.fill(0.5F);
    scratch->pushes.air.fill(Vec3(0.0));
    gather_pushes({static_cast<int64_t>(tick), tick, false}, {probes, age, clock_.scene_time(tick), key_}, *scratch);
    std::vector<Vec3> velocities(places.size());
    for (size_t row = 0; row < places.size(); ++row) velocities[row] = scratch->pushes.air.at(row);
    return velocities;
}

void Stepper::move(const Slice& slice, Block& block, const Column& age, Scratch& scratch,
                   Happenings& happenings) const {
    const double middle_tick = 0.5 * (static_cast<double>(slice.step) + slice.end_tick);
    const Batch batch{block, age, clock_.scene_time(slice.step, middle_tick), key_};
    Pushes& pushes = scratch.pushes;
    for (Columns* columns : {&pushes.acceleration, &pushes.air, &pushes.wander}) columns->fill(Vec3(0.0));
    if (measure(slice, block, age, scratch)) gather_pushes(slice, batch, scratch);
    drag_.evaluate(batch, scratch.drag);
    Columns& thrust = pushes.acceleration;
    add_scaled(thrust, scratch.drag, pushes.air, block.count);

    const bool in_place = obstacles_.empty() && !is_watched();
    scratch.impacts.clear();
    const Flight flight{batch,
                        scratch.span,
                        thrust,
                        scratch.drag,
                        pushes.wander,
                        in_place ? block.position : scratch.end_position,
                        in_place ? block.velocity : scratch.end_velocity,
                        clock_.scene_time(slice.step, slice.end_tick),
                        scratch.impacts};
    fly(flight, scratch.factors);
    if (!in_place) {
        scratch.life_at_start = block.life;
        if (!obstacles_.empty()) obstacles_.deflect(flight, scratch.factors, block);
        witness(slice, Passage(flight, scratch.life_at_start, scratch.age_at_end, !obstacles_.empty()), block,
                happenings);
        block.position = scratch.end_position;
        block.velocity = scratch.end_velocity;
    }
    if (!block.travel.empty()) halt_arrived(scratch.age_at_end, block);
}

/// Finds the spawn events of the step, extends the trails, and records landings and crushed particles.
void Stepper::witness(const Slice& slice, const Passage& passage, Block& block, Happenings& happenings) const {
    for (const Trigger& trigger : triggers_) trigger.watch(passage, slice.step, slice.end_tick, happenings);
    if (history_) history_->record(passage, block);
    for (const Impact& impact : passage.impacts()) {
        if (impact.outcome == Impact::Outcome::crushed) {
            ++happenings.crushed;
        } else if (keeps_landings_ && impact.outcome != Impact::Outcome::goes_on) {
            happenings.landings.push_back(impact);
        }
    }
}

void Stepper::run(const Leg& leg, std::span<const Origin> origins, Block& block, Column& age,
                  Happenings& happenings) const {
    static thread_local Scratch scratch;
    if (leg.newborns > 0) source_.spawn(leg.first_newborn, leg.newborns, origins, scratch.nursery);
    const uint32_t* first_steps = scratch.nursery.first_step.data();
    size_t born = 0;
    size_t living = block.count;
    const bool all_outlive_leg =
        !needs_ages_ && leg.newborns == 0 && measure_ages(block, clock_, leg.to_tick, age) == block.count;
    for (int64_t step = leg.from_tick; static_cast<double>(step) < leg.to_tick; ++step) {
        const auto due = static_cast<size_t>(
            std::upper_bound(first_steps + born, first_steps + leg.newborns, step + 1) - (first_steps + born));
        if (due > 0) block.append(scratch.nursery, born, due);
        born += due;
        if (block.count == 0) continue;
        if (needs_ages_ && (due > 0 || step == leg.from_tick)) {
            measure_ages(block, clock_, static_cast<double>(step), age);
        }

        const double end_tick = std::min(static_cast<double>(step + 1), leg.to_tick);
        // Step -1 only spawns the particles that are due at tick 0.
        if (step >= 0) move({step, end_tick, due > 0}, block, age, scratch, happenings);
        if (wrap_) wrap_->apply(block);
        if (clock_.step_in_lap(step) % steps_between_bounds == 0) keep_in_range(block);
        happenings.particle_steps += living;
        if (all_outlive_leg) continue;
        living = measure_ages(block, clock_, end_tick, age);
        // Stepping a few dead particles is cheaper than compacting the block at every step.
        if (living < block.count && (end_tick == leg.to_tick || living < block.count * 7 / 8)) block.remove_dead(age);
    }
}

}  // namespace plume
