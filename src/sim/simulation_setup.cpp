#include "sim/simulation_setup.h"

#include <algorithm>

#include "sim/emit/birth_schedule.h"

namespace plume {
namespace {

/// An upper bound on the births by rate and bursts in any window of `seconds` up to `end_time`.
double max_scheduled_births(const SimulationSetup& setup, const Emitter& emitter, double seconds, double end_time) {
    const Clock clock = setup.clock_of(emitter);
    const BirthSchedule births(emitter, emitter.effective_detail(setup.detail), clock);
    const double window = seconds * setup.steps_per_second;
    const double last_tick = clock.tick_of(end_time);
    const double stride = std::max(window / 32, last_tick / 4096);

    // A sample covers every window that ends in the stride before it.
    double peak = 0;
    for (double tick = 0;; tick += stride) {
        const uint64_t born = births.count_by(std::min(tick, last_tick));
        peak = std::max(peak, static_cast<double>(born - births.count_by(std::min(tick - stride, last_tick) - window)));
        if (tick >= last_tick) break;
    }

    // Where the strides are longer than the window, the highest rate gives the better bound.
    double by_rate = emitter.rate.bounds().max.x * seconds;
    for (const Burst& burst : emitter.bursts) {
        by_rate += static_cast<double>(burst.count) * (burst.every ? std::floor(seconds / *burst.every) + 1 : 1);
    }
    if (clock.loop_steps > 0) return peak;
    return std::min(peak, std::ceil(by_rate * emitter.effective_detail(setup.detail)));
}

/// As `max_scheduled_births`, but also for populations and children.
double max_births(const SimulationSetup& setup, const Emitter& emitter, double seconds, double end_time) {
    end_time = std::min(end_time, emitter.stop.value_or(infinity));
    if (emitter.population) {
        const double turnovers = std::min(seconds, end_time + setup.warmup) / emitter.life.bounds().center().x;
        return static_cast<double>(emitter.population_at(setup.detail)) * std::max(1 + turnovers, 0.0);
    }
    if (!emitter.parent) return max_scheduled_births(setup, emitter, seconds, end_time);

    const ParentLink& link = *emitter.parent;
    const Emitter* parent = setup.parent_of(emitter);
    if (parent == nullptr || link.on == SpawnTrigger::collision) return 0;
    const double detail = emitter.effective_detail(setup.detail) / parent->effective_detail(setup.detail);
    const double count = link.count.bounds().center().x;
    const Bounds life = parent->life.bounds();
    if (link.on == SpawnTrigger::death) {
        // Varying lifetimes spread the deaths out, so deaths are no more bunched than births.
        return detail * count * max_births(setup, *parent, seconds, end_time - life.min.x);
    }
    const double active = std::min(life.center().x, parent->travel.value_or(life.center().x).bounds().center().x);
    const double emission_seconds = active * (link.during.y - link.during.x);
    const double children_per_parent = link.rate ? *link.rate * emission_seconds : count;
    const double latest_parent_birth = end_time - active * link.during.x;
    const double elapsed = std::clamp(latest_parent_birth + setup.warmup, 0.0, seconds);
    return detail * children_per_parent * (elapsed < emission_seconds ? elapsed / emission_seconds : 1) *
           max_births(setup, *parent, std::max(seconds, emission_seconds), latest_parent_birth);
}

}  // namespace

const Emitter* SimulationSetup::parent_of(const Emitter& emitter) const {
    if (!emitter.parent) return nullptr;
    const auto found = std::ranges::find(emitters, emitter.parent->name, &Emitter::name);
    return found != emitters.end() ? &*found : nullptr;
}

std::vector<const Emitter*> SimulationSetup::ancestors_of(const Emitter& emitter) const {
    std::vector<const Emitter*> ancestors;
    for (const Emitter* next = parent_of(emitter); next != nullptr && ancestors.size() <= max_child_depth;
         next = parent_of(*next)) {
        ancestors.push_back(next);
    }
    return ancestors;
}

bool SimulationSetup::may_kill(const Emitter& emitter) const {
    return std::ranges::any_of(colliders, [&](const Collider& collider) {
        return collider.affects.includes(emitter.name) &&
               (std::holds_alternative<Kill>(collider.response.value_or(emitter.response)) || collider.moves());
    });
}

const Shape* SimulationSetup::color_source_of(const Emitter& emitter) const {
    if (has_colors(emitter.shape)) return &emitter.shape;
    for (const Force& force : forces) {
        const auto* goal = std::get_if<Goal>(&force.kind);
        if (goal != nullptr && has_colors(goal->shape) && force.affects.includes(emitter.name)) return &goal->shape;
    }
    return nullptr;
}

LookInputs SimulationSetup::look_inputs_of(const Emitter& emitter) const {
    const auto found = look_inputs.find(emitter.name);
    return found != look_inputs.end() ? found->second : LookInputs{};
}

size_t SimulationSetup::particle_cost(const Emitter& emitter) const {
    const std::optional<TrailHistory> history = look_inputs_of(emitter).history;
    return history ? history->segments + 1 : 1;
}

size_t block_bytes(const SimulationSetup& setup, const Emitter& emitter) {
    const std::optional<TrailHistory> history = setup.look_inputs_of(emitter).history;
    const size_t optional_column_count =
        (emitter.parent || setup.color_source_of(emitter) != nullptr ? size_t{Inherited::count} : 0) +
        (emitter.wipe && emitter.wipe->holds() ? size_t{Hold::count} : 0) + (emitter.travel ? 1 : 0) +
        (history ? TrailHistory::column_of(history->segments + 1, 0) : 0);
    return sizeof(Block) + optional_column_count * sizeof(Column);
}

double peak_particles(const SimulationSetup& setup, const Emitter& emitter, double end_time) {
    if (emitter.population) return static_cast<double>(emitter.population_at(setup.detail));
    if (setup.ancestors_of(emitter).size() > max_child_depth) return 0;
    // Dead particles are removed once per step.
    const double held = emitter.wipe && emitter.wipe->holds()
                            ? std::max(emitter.wipe->start + emitter.wipe->duration + setup.warmup, 0.0)
                            : 0;
    return max_births(setup, emitter, held + emitter.life.bounds().max.x + 1 / setup.steps_per_second, end_time);
}

double expected_particles(const SimulationSetup& setup, const Emitter& emitter, double end_time) {
    Emitter average = emitter;
    average.life = emitter.life.bounds().center().x;
    return peak_particles(setup, average, end_time);
}

double total_births(const SimulationSetup& setup, const Emitter& emitter, double end_time) {
    if (!emitter.parent && !emitter.population) {
        const Clock clock = setup.clock_of(emitter);
        const BirthSchedule births(emitter, emitter.effective_detail(setup.detail), clock);
        return static_cast<double>(births.count_by(clock.tick_of(end_time)));
    }
    const std::vector<const Emitter*> ancestors = setup.ancestors_of(emitter);
    if (ancestors.size() > max_child_depth) return 0;
    const Emitter* child = &emitter;
    for (const Emitter* parent : ancestors) {
        if (parent->flicker || (child->parent->on == SpawnTrigger::path && setup.may_kill(*parent))) return 0;
        child = parent;
    }
    Emitter slowest = emitter;
    if (emitter.life.curve) slowest.life = emitter.life.bounds().max.x;
    const auto births_by = [&](double time) { return max_births(setup, slowest, setup.warmup + end_time + 1, time); };
    return births_by(end_time) - (emitter.start > -setup.warmup ? births_by(std::min(*emitter.start, end_time)) : 0);
}

}  // namespace plume
