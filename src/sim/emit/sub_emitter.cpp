#include "sim/emit/sub_emitter.h"

#include <cmath>

#include "sim/collide/surface_queries.h"
#include "sim/simulation_setup.h"

namespace plume {

/// Builds spawn events in batches. It gathers each parent's state at its event into a scratch block, so that colour,
/// scale and count can be evaluated a column at a time, as for any other particles.
class SubEmitter::EventBuilder {
public:
    EventBuilder(const SubEmitter& sub_emitter, const StepTrajectory& trajectory, int64_t step, double end_tick,
                 StepEvents& events)
        : sub_emitter_(sub_emitter), trajectory_(trajectory), step_(step), end_tick_(end_tick), events_(events) {
        if (trajectory.colliders().empty()) return;
        sweeper().begin(trajectory.colliders(), time_of(static_cast<double>(step)), time_of(end_tick));
    }

    /// Adds an event for the parent in `row`, at `age`. `event_index` gives each event of one parent its own seed.
    void add(size_t row, double age, uint64_t event_index, const Impact* impact) {
        const Clock& clock = sub_emitter_.clock_;
        const double ticks_left = Clock::quantize((trajectory_.end_age(row) - age) * clock.steps_per_second);
        const double tick = std::clamp(end_tick_ - ticks_left, static_cast<double>(step_), end_tick_);
        const double time = time_of(tick);
        if (time < sub_emitter_.start_ || time > sub_emitter_.stop_) return;

        const Block& block = trajectory_.batch().block;
        SpawnEvent spawn{step_, tick, block.ids[row], block.seeds[row] + sub_emitter_.population_};
        if (sub_emitter_.population_ > 0) return events_.spawns.push_back({sub_emitter_.target_, spawn});

        spawn.first_seed = static_cast<uint32_t>((sub_emitter_.key_ / block.seeds[row] / event_index).bits());
        const auto [position, velocity] =
            impact != nullptr ? StepTrajectory::State{impact->position, impact->velocity} : trajectory_.at(row, age);
        const Vec3 normal = impact != nullptr ? Vec3(impact->normal) : Vec3(0, 1, 0);
        const Vec3 outgoing = impact != nullptr ? glm::reflect(velocity, normal) : velocity;
        spawn.position = position;
        if (!trajectory_.colliders().empty()) keep_on_parents_side(row, impact, position, spawn);
        spawn.velocity = outgoing;
        if (sub_emitter_.parent_.orient == ChildOrientation::heading) spawn.up = normalize_or(outgoing, normal);
        if (sub_emitter_.parent_.orient == ChildOrientation::normal) spawn.up = normal;
        spawn.root_height = block.birth_height[row];
        if (!block.inherited.empty()) {
            const auto inherited_value = [&](size_t column) { return block.inherited[column][row]; };
            if (sub_emitter_.parent_.color)
                spawn.color = {inherited_value(Inherited::red), inherited_value(Inherited::green),
                               inherited_value(Inherited::blue)};
            spawn.scale = inherited_value(Inherited::scale);
            spawn.root_height = inherited_value(Inherited::root_height);
        }
        events_.spawns.emplace_back(sub_emitter_.target_, spawn);

        const size_t slot_row = samples().block.count++;
        samples().block.position.set(slot_row, position);
        samples().block.velocity.set(slot_row, velocity);
        samples().block.life.rows[slot_row] = trajectory_.life(row);
        samples().block.birth_height.rows[slot_row] = block.birth_height[row];
        samples().block.seeds[slot_row] = block.seeds[row];
        samples().age.rows[slot_row] = static_cast<float>(age);
        samples().active_life.rows[slot_row] = trajectory_.active_life(row);
        samples().times.rows[slot_row] = static_cast<float>(time);
        samples().seeds[slot_row] = spawn.first_seed;
        if (!block.hold.empty()) {
            samples().block.hold.resize(Hold::count);
            samples().block.hold[Hold::age].rows[slot_row] = block.hold[Hold::age][row];
        }
        if (samples().block.count == block_capacity) flush();
    }

    /// Fills in the colour, scale and count of the events that were added since the last call.
    void flush() {
        auto& [block, age, active_life, times, seeds] = samples();
        if (block.count == 0) return;
        Column3 colors;
        Column scales, counts, rounding_offsets;
        colors.fill(Vec3(1.0));
        const RandomKey parent_key = trajectory_.batch().key;
        if (sub_emitter_.parent_.color) sub_emitter_.color_.evaluate({block, age, 0, parent_key}, colors, &times);
        // The colour is the one that was drawn. The scale runs along the whole path, a wipe's hold included.
        block.hold.clear();
        block.life = active_life;
        sub_emitter_.scale_.evaluate({block, age, 0, parent_key}, {&scales, 1}, &times);
        block.seeds = seeds;
        const ParticleBatch event_batch{block, age, 0, sub_emitter_.key_};
        sub_emitter_.count_.evaluate(event_batch, {&counts, 1}, &times);
        (event_batch.rng() / "chance").uniform(rounding_offsets);

        const auto spawns = std::span(events_.spawns).last(block.count);
        for (size_t row = 0; row < block.count; ++row) {
            SpawnEvent& spawn = spawns[row].second;
            spawn.color *= colors.at(row);
            spawn.scale *= scales[row];
            if (sub_emitter_.parent_.on == SpawnTrigger::path) continue;
            // Stochastic rounding, so that a fractional count is right on average.
            spawn.count =
                static_cast<uint32_t>(std::min(counts[row] * sub_emitter_.detail_ + rounding_offsets[row], 4e9));
        }
        block.count = 0;
    }

private:
    struct ParentSamples {
        Block block;
        Column age, active_life, times;
        UintColumn seeds;
    };

    static ParentSamples& samples() {
        static thread_local ParentSamples samples;
        return samples;
    }

    static PointSweeper& sweeper() {
        static thread_local PointSweeper sweeper;
        return sweeper;
    }

    double time_of(double tick) const { return sub_emitter_.clock_.scene_time(step_, tick); }

    /// An interpolated `position` may be behind a surface that is curved or moves. The parent's start is not, so this
    /// retraces its path from there, through the impacts before the event.
    void keep_on_parents_side(size_t row, const Impact* impact, const Vec3& position, SpawnEvent& spawn) const {
        if (impact != nullptr && !sweeper().has_bodies()) return;  // The solver has swept to it.
        const Block& block = trajectory_.batch().block;
        // Moving colliders pass through a particle that has ended its travel.
        if (!block.travel_time.empty() && trajectory_.start_age(row) >= block.travel_time[0][row]) return;

        const double start_time =
            std::max(time_of(static_cast<double>(step_)), time_of(end_tick_) - trajectory_.end_age(row));
        const PointSweeper::Waypoint target{position, time_of(spawn.tick)};
        PointSweeper::Waypoint from{block.position.at(row), start_time};
        for (const Impact& earlier : trajectory_.impacts_of(row)) {
            const PointSweeper::Waypoint corner{earlier.position, start_time + earlier.seconds};
            if (&earlier == impact || corner.time > target.time) break;
            const std::optional<Vec3> reached = sweeper().has_bodies() ? sweeper().move(from, corner) : corner.position;
            if (reached) from = {*reached, corner.time};
        }
        const std::optional<Vec3> reached = sweeper().move(from, target);
        spawn.has_room = reached.has_value();
        spawn.position = reached ? *reached : sweeper().move_among_static(from.position, position);
    }

    const SubEmitter& sub_emitter_;
    const StepTrajectory& trajectory_;
    int64_t step_;
    double end_tick_;
    StepEvents& events_;
};

SubEmitter::SubEmitter(const SimulationSetup& setup, size_t source, size_t target)
    : target_(target),
      clock_(setup.clock_of(setup.emitters[target])),
      start_(setup.emitters[target].start.value_or(-infinity)),
      stop_(setup.emitters[target].stop.value_or(infinity)),
      parent_(setup.emitters[target].parent.value_or(ParentLink{})),
      key_(setup.key_of(setup.emitters[target])),
      population_(static_cast<uint32_t>(setup.emitters[target].population_at(setup.detail))),
      detail_(setup.emitters[target].effective_detail(setup.detail) /
              setup.emitters[source].effective_detail(setup.detail)),
      count_(parent_.count, "count of " + setup.emitters[target].name),
      scale_(parent_.scale, "scale"),
      color_(setup.look_inputs_of(setup.emitters[source]).color, "color") {}

void SubEmitter::find_spawns(const StepTrajectory& trajectory, int64_t step, double end_tick,
                             StepEvents& events) const {
    EventBuilder builder(*this, trajectory, step, end_tick, events);
    if (parent_.on == SpawnTrigger::death) find_death_spawns(trajectory, builder);
    if (parent_.on == SpawnTrigger::collision) find_collision_spawns(trajectory, step, builder);
    if (parent_.on == SpawnTrigger::path) find_path_spawns(trajectory, builder);
    builder.flush();
}

void SubEmitter::find_death_spawns(const StepTrajectory& trajectory, EventBuilder& builder) const {
    for (size_t row = 0; row < trajectory.batch().count(); ++row) {
        if (trajectory.is_alive(row) || !trajectory.was_alive(row)) continue;
        if (population_ == 0 && trajectory.life(row) == 0) continue;  // it was never born
        builder.add(row, trajectory.last_age(row), 0, trajectory.fatal_impact(row));
    }
}

void SubEmitter::find_collision_spawns(const StepTrajectory& trajectory, int64_t step, EventBuilder& builder) const {
    const Impact* previous = nullptr;
    uint64_t in_this_step = 0;
    for (const Impact& impact : trajectory.impacts()) {
        in_this_step = previous != nullptr && previous->row == impact.row ? in_this_step + 1 : 0;
        previous = &impact;
        const auto steps_lived = static_cast<uint64_t>(step + 1 - trajectory.batch().block.first_step[impact.row]);
        builder.add(impact.row, trajectory.age_at(impact), steps_lived << 16 | in_this_step, &impact);
    }
}

/// Systematic sampling: child k of n is born at the fraction (k + phase) / n of `during`, with one random phase for
/// each parent.
void SubEmitter::find_path_spawns(const StepTrajectory& trajectory, EventBuilder& builder) const {
    const ParticleBatch& batch = trajectory.batch();
    Column counts, phases, birth_times;
    for (size_t row = 0; row < batch.count(); ++row) {
        const double first_time =
            clock_.scene_time(batch.block.first_step[row] - int64_t{1}, batch.block.first_step[row]);
        birth_times.rows[row] = static_cast<float>(first_time - batch.block.first_age[row]);
    }
    count_.evaluate(batch, {&counts, 1}, &birth_times);
    (batch.rng() / "phase" / key_.bits()).uniform(phases);

    for (size_t row = 0; row < batch.count(); ++row) {
        const double from = parent_.during.x * trajectory.active_life(row);
        const double to = parent_.during.y * trajectory.active_life(row);
        if (trajectory.start_age(row) > to || !trajectory.was_alive(row)) continue;
        const double count = (parent_.rate ? *parent_.rate * (to - from) : counts[row]) * detail_;
        const auto born_by = [&](double age) {
            const double fraction = age <= 0 ? 0 : age >= to ? 1 : std::max((age - from) / (to - from), 0.0);
            return static_cast<uint64_t>(std::ceil(std::max(fraction * count - phases[row], 0.0)));
        };
        const uint64_t end = born_by(trajectory.last_age(row));
        for (uint64_t child = born_by(trajectory.start_age(row)); child < end; ++child) {
            builder.add(row, from + (to - from) * (static_cast<double>(child) + phases[row]) / count, child, nullptr);
        }
    }
}

}  // namespace plume
