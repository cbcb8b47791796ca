#include "sim/step/stepper.h"

#include <algorithm>
#include <cassert>

#include "sim/collide/solver/colliding_particle.h"
#include "sim/collide/surface_queries.h"
#include "sim/simulation_setup.h"
#include "sim/step/integrator.h"
#include "sim/step/state_limits.h"

namespace plume {
namespace {

/// No bounded force can grow a particle's state from `max_state_magnitude` to infinity in this many steps.
constexpr int64_t steps_between_clamps = 16;

}  // namespace

/// Working memory, one for each thread, so that a step allocates nothing.
struct Stepper::Scratch {
    Block newborn_block;
    Column duration, strength, drag, age_at_end, life_at_start;
    Column3 midpoint, end_position, end_velocity, end_residual;
    ForceAccumulator accumulator;
    DragFactors factors;
    Impacts impacts;
};

Stepper::Stepper(const SimulationSetup& setup, size_t emitter,
                 std::span<const std::unique_ptr<ForceField>> force_fields, CollisionWorldCache& world_cache)
    : emitter_(emitter),
      clock_(setup.clock_of(setup.emitters[emitter])),
      key_(setup.key_of(setup.emitters[emitter])),
      spawner_(setup, setup.emitters[emitter]),
      drag_(setup.emitters[emitter].drag, "drag"),
      history_(setup.look_inputs_of(setup.emitters[emitter]).history),
      wrap_(setup.emitters[emitter].wrap),
      colliders_(setup, setup.emitters[emitter], world_cache) {
    const Emitter& settings = setup.emitters[emitter];
    for (size_t index = 0; index < force_fields.size(); ++index) {
        const Force& force = setup.forces[index];
        if (!force.affects.includes(settings.name)) continue;
        forces_.push_back({force_fields[index].get(),
                           ValueEvaluator(force.strength, "strength of " + force_label(setup, index)),
                           force.world_region()});
        needs_midpoint_ = needs_midpoint_ || force_fields[index]->reads_particles() || force.region;
        needs_ages_ = needs_ages_ || forces_.back().strength.reads_age();
    }
    for (size_t other = 0; other < setup.emitters.size(); ++other) {
        const std::optional<ParentLink>& parent = setup.emitters[other].parent;
        if (other == emitter ? settings.population_at(setup.detail) > 0 : parent && parent->name == settings.name) {
            sub_emitters_.emplace_back(setup, emitter, other);
        }
    }
    is_held_by_goal_ = holding_goal(setup, settings) != nullptr;
    settles_cards_ =
        setup.look_inputs_of(settings).is_card && std::ranges::any_of(setup.colliders, [&](const Collider& collider) {
            return collider.affects.includes(settings.name) &&
                   !std::holds_alternative<Kill>(collider.response.value_or(settings.response));
        });
    needs_ages_ = needs_ages_ || needs_midpoint_ || drag_.reads_age() || !colliders_.empty() || settings.travel ||
                  settings.wipe || needs_trajectory();
}

/// Computes for how long each particle moves in this step. Returns false if none moves.
bool Stepper::compute_step_durations(const StepInterval& interval, const Block& block, const Column& age,
                                     Scratch& scratch) const {
    const auto seconds =
        static_cast<float>((interval.end_tick - static_cast<double>(interval.step)) / clock_.steps_per_second);
    const bool durations_vary = interval.has_newborns || !block.travel_time.empty() || !block.hold.empty() ||
                                (!colliders_.empty() && value_range(block.mobility, block.count).low <= 0);
    if (durations_vary || needs_trajectory()) compute_ages(block, clock_, interval.end_tick, scratch.age_at_end);
    if (!durations_vary) {
        scratch.duration.fill(seconds);
        return true;
    }
    compute_durations(block, scratch.age_at_end, interval.step, seconds, scratch.duration);
    if (block.travel_time.empty() && block.hold.empty()) return true;
    if (!block.hold.empty() && !is_held_by_goal_) keep_held_still(age, block, scratch.duration);
    if (!block.travel_time.empty()) clip_durations_to_travel(block, age, scratch.duration);
    return value_range(scratch.duration, block.count).high > 0;
}

void Stepper::accumulate_forces(const StepInterval& interval, const ParticleBatch& batch, Scratch& scratch) const {
    if (needs_midpoint_) predict_midpoints(batch.block, scratch.duration, scratch.midpoint);
    const ForceInput input{
        batch,   scratch.midpoint, clock_.step_in_cycle(interval.step), batch.time, 1 / clock_.steps_per_second,
        emitter_};
    for (const BoundForce& force : forces_) {
        force.strength.evaluate(batch, scratch.strength);
        if (force.region) force.region->attenuate(scratch.midpoint, batch.count(), batch.time, scratch.strength);
        force.field->apply(input, scratch.strength, scratch.accumulator);
    }
}

std::vector<Vec3> Stepper::air_velocity_at(std::span<const Vec3> positions, double tick) const {
    assert(positions.size() <= block_capacity);
    const auto scratch = std::make_unique<Scratch>();
    Block& probes = scratch->newborn_block;
    probes.count = positions.size();
    for (size_t row = 0; row < positions.size(); ++row) {
        probes.position.set(row, positions[row]);
        probes.life.rows[row] = 1;
    }
    Column age;
    age.fill(0.5F);
    scratch->accumulator.air_velocity.fill(Vec3(0.0));
    accumulate_forces({static_cast<int64_t>(tick), tick, false}, {probes, age, clock_.scene_time(tick), key_},
                      *scratch);
    std::vector<Vec3> velocities(positions.size());
    for (size_t row = 0; row < positions.size(); ++row) velocities[row] = scratch->accumulator.air_velocity.at(row);
    return velocities;
}

void Stepper::clip_flight(const ParticleBatch& batch, Column& before, Column& after) const {
    clip_flight_to_life(batch, before, after);
    if (wrap_) wrap_->clip_flight(batch.block, before, after);
    colliders_.clip_flight(batch, -1, before);
    colliders_.clip_flight(batch, 1, after);
}

void Stepper::take_step(const StepInterval& interval, Block& block, const Column& age, Scratch& scratch,
                        StepEvents& events) const {
    const double middle_tick = 0.5 * (static_cast<double>(interval.step) + interval.end_tick);
    const ParticleBatch batch{block, age, clock_.scene_time(interval.step, middle_tick), key_};
    ForceAccumulator& accumulator = scratch.accumulator;
    for (Column3* columns : {&accumulator.acceleration, &accumulator.air_velocity, &accumulator.diffusion_velocity}) {
        columns->fill(Vec3(0.0));
    }
    if (!block.hold.empty()) release_due(age, block);
    if (compute_step_durations(interval, block, age, scratch)) accumulate_forces(interval, batch, scratch);
    drag_.evaluate(batch, scratch.drag);
    Column3& acceleration = accumulator.acceleration;
    add_scaled(acceleration, scratch.drag, accumulator.air_velocity, block.count);

    const bool in_place = colliders_.empty() && !needs_trajectory();
    scratch.impacts.clear();
    const StepMotion motion{batch,
                            scratch.duration,
                            acceleration,
                            scratch.drag,
                            accumulator.diffusion_velocity,
                            in_place ? block.position : scratch.end_position,
                            in_place ? block.velocity : scratch.end_velocity,
                            clock_.scene_time(interval.step, interval.end_tick),
                            scratch.impacts,
                            block.residual.empty() ? nullptr : &scratch.end_residual};
    integrate(motion, scratch.factors);
    if (!in_place) {
        scratch.life_at_start = block.life;
        if (!colliders_.empty()) colliders_.resolve(motion, scratch.factors, block);
        const StepTrajectory trajectory(motion, scratch.life_at_start, scratch.age_at_end, colliders_);
        emit_events(interval, trajectory, block, events);
        if (settles_cards_) settle_cards(interval, motion, trajectory, block);
        block.position = scratch.end_position;
        block.velocity = scratch.end_velocity;
    }
    if (motion.residual != nullptr) std::ranges::copy(scratch.end_residual, block.residual.begin());
    if (!block.travel_time.empty()) stop_after_travel(scratch.age_at_end, block);
}

/// Finds the spawn events of the step, extends the trails, and records landings and crushed particles.
void Stepper::emit_events(const StepInterval& interval, const StepTrajectory& trajectory, Block& block,
                          StepEvents& events) const {
    for (const SubEmitter& sub_emitter : sub_emitters_) {
        sub_emitter.find_spawns(trajectory, interval.step, interval.end_tick, events);
    }
    if (history_) history_->record(trajectory, block);
    for (const Impact& impact : trajectory.impacts()) {
        if (impact.outcome == Impact::Outcome::crushed) {
            ++events.crushed;
        } else if (records_landings_ && impact.outcome != Impact::Outcome::continues) {
            events.landings.push_back(impact);
        }
    }
}

/// Advances the `CardPose` of each card that touches a surface, or has just left one.
void Stepper::settle_cards(const StepInterval& interval, const StepMotion& motion, const StepTrajectory& trajectory,
                           Block& block) const {
    RowSet rows;
    for (size_t row = 0; row < block.count; ++row) {
        const bool is_fixed =
            block.mobility[row] == 0 && !is_attached(block, row) && CardPose::flatness_of(block, row) == 1;
        if (!is_fixed && trajectory.start_age(row) < block.active_life(row)) rows.add(row, 1);
    }
    if (rows.empty()) return;
    static thread_local Supports supports;
    find_supports(colliders_, motion, clock_.scene_time(interval.step, static_cast<double>(interval.step)), rows,
                  supports);
    rows.for_each([&](size_t row) {
        const bool is_flying = CardPose::flatness_of(block, row) == 0;
        if (is_flying && !supports[row]) return;
        const std::span<const Impact> impacts = trajectory.impacts_of(row);
        const double from_age =
            is_flying && !impacts.empty() ? trajectory.age_at(impacts.back()) : trajectory.start_age(row);
        CardPose pose = CardPose::load(block, row);
        pose.advance(supports[row], from_age, std::max<double>(trajectory.end_age(row), from_age));
        pose.store(block, row);
    });
}

void Stepper::run(const StepRange& range, std::span<const SpawnEvent> spawns, Block& block, Column& age,
                  StepEvents& events) const {
    static thread_local Scratch scratch;
    if (range.newborns > 0)
        spawner_.spawn(range.first_spawn_id, range.newborns, spawns, colliders_, scratch.newborn_block);
    if (!settles_cards_) block.card_pose.clear();  // It may be from a checkpoint of another setup.
    if (!needs_ages_) block.hold.clear();          // Likewise.
    const uint32_t* first_steps = scratch.newborn_block.first_step.data();
    size_t born = 0;
    size_t alive_count = block.count;
    const bool all_survive_range =
        !needs_ages_ && range.newborns == 0 && compute_ages(block, clock_, range.to_tick, age) == block.count;
    for (int64_t step = range.from_tick; static_cast<double>(step) < range.to_tick; ++step) {
        const auto due = static_cast<size_t>(
            std::upper_bound(first_steps + born, first_steps + range.newborns, step + 1) - (first_steps + born));
        if (due > 0) block.append(scratch.newborn_block, born, due);
        born += due;
        if (block.count == 0) continue;
        if (needs_ages_ && (due > 0 || step == range.from_tick)) {
            compute_ages(block, clock_, static_cast<double>(step), age);
        }

        const double end_tick = std::min(static_cast<double>(step + 1), range.to_tick);
        // Step -1 only spawns the particles that are due at tick 0.
        if (step >= 0) take_step({step, end_tick, due > 0}, block, age, scratch, events);
        if (wrap_) wrap_->apply(block);
        // A force that grows with the position, such as a negative `pull`, can overflow within a few steps.
        if (needs_midpoint_ && exceeds_max_state(block)) clamp_to_max_state(block);
        if (clock_.step_in_cycle(step) % steps_between_clamps == 0 && clamp_state(block, clock_)) {
            track_residuals(block, clock_);
        }
        events.particle_steps += alive_count;
        if (all_survive_range) continue;
        alive_count = compute_ages(block, clock_, end_tick, age);
        // Stepping a few dead particles is cheaper than compacting the block at every step.
        if (alive_count < block.count && (end_tick == range.to_tick || alive_count < block.count * 7 / 8)) {
            block.remove_dead(age);
        }
    }
    block.has_runaways = exceeds_max_state(block);
}

}  // namespace plume
