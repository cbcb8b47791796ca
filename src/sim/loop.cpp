#include "sim/loop.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/air/environment.h"
#include "sim/emit/birth_schedule.h"

namespace plume {
namespace {

/// In seconds.
constexpr double max_loop_warmup = 3600;

double max_life(const Emitter& emitter) {
    return emitter.life.bounds().max.x;
}

double max_travel_time(const Emitter& emitter) {
    return std::min(max_life(emitter), emitter.travel.value_or(infinity).bounds().max.x);
}

const Emitter& root_of(const SimulationSetup& setup, const Emitter& emitter) {
    const std::vector<const Emitter*> ancestors = setup.ancestors_of(emitter);
    return ancestors.empty() ? emitter : *ancestors.back();
}

/// The time of the emitter's last birth if that is before time 0, or else infinity.
double last_warmup_birth(const SimulationSetup& setup, const Emitter& emitter, double period) {
    if (emitter.population) return infinity;
    if (const Emitter* parent = setup.parent_of(emitter)) {
        const double delay = emitter.parent->on == SpawnTrigger::death ? max_life(*parent) : max_travel_time(*parent);
        return last_warmup_birth(setup, *parent, period) + delay;
    }
    const Clock clock = setup.clock();
    const BirthSchedule births(emitter, emitter.effective_detail(setup.detail), clock);
    const uint64_t count = births.count_by(std::nextafter(clock.tick_of(period), 0.0));
    const double last = count > 0 ? clock.time_of(births.tick_of(count - 1)) : infinity;
    return last < 0 ? last : infinity;
}

/// Whether every particle of the emitter is either dead by time 0, or at rest by then and alive for the whole clip.
bool settles_in_warmup(const SimulationSetup& setup, const Emitter& emitter, double period) {
    const double last = last_warmup_birth(setup, emitter, period);
    return last + max_life(emitter) <= 0 || (last + max_travel_time(emitter) <= 0 &&
                                             emitter.life.bounds().min.x > setup.warmup + period && !emitter.flicker);
}

/// A trail with a `length` goes on shrinking after its particle has stopped. For an emitter that settles in the
/// warm-up, reports one that has not finished by time 0.
void check_trail_settles(const SimulationSetup& setup, size_t index, double period, Diagnostics& diagnostics) {
    const Emitter& emitter = setup.emitters[index];
    const std::optional<TrailHistory> trail = setup.look_inputs_of(emitter).history;
    const double last_birth = last_warmup_birth(setup, emitter, period);
    if (!trail || !trail->length || last_birth + max_life(emitter) <= 0) return;
    // The tail is interpolated towards the point before it, which is one segment older.
    const double shrinking_time = *trail->length * (1 + 1 / static_cast<double>(trail->segments));
    const double end = last_birth + max_travel_time(emitter) + shrinking_time;
    if (end <= 0) return;
    diagnostics.error(fmt::format("emitters[{}].draw.length", index),
                      fmt::format("cannot loop, since the trails of these particles, which are born only once, shrink "
                                  "until {:g} s; leave it out to keep them whole, or have the particles born earlier",
                                  end));
}

/// The birth rate that sustains the emitter's population: population / mean life, or more if colliders cut lives short.
double rate_for_population(const SimulationSetup& setup, const Emitter& emitter, const BirthRateProbe& probe) {
    const double rate_from_life =
        static_cast<double>(emitter.population.value_or(0)) / emitter.life.bounds().center().x;
    return probe && setup.may_kill(emitter) ? std::max(rate_from_life, probe(setup, emitter)) : rate_from_life;
}

/// Fits endless bursts to the period. If the emitter fires only in the warm-up, moves its bursts into the cycle.
void loop_bursts(Emitter& emitter, double period) {
    const auto wrap_time = [](double time, double length) { return time - length * std::floor(time / length); };
    const auto is_in_clip = [&](const Burst& burst) { return burst.every || (burst.time >= 0 && burst.time < period); };
    const bool only_in_warmup = emitter.rate == NumberValue(0) && std::ranges::none_of(emitter.bursts, is_in_clip);
    for (Burst& burst : emitter.bursts) {
        if (burst.every && !burst.times) {
            burst.every = fit_to_period(*burst.every, period);
            burst.time = wrap_time(burst.time, *burst.every);
        } else if (only_in_warmup && burst.time < 0) {
            burst.time = wrap_time(burst.time, period);
        }
    }
}

void check_air_sources(const SimulationSetup& setup, Diagnostics& diagnostics) {
    for (size_t index = 0; index < setup.forces.size(); ++index) {
        const Air* air = air::as_air(setup.forces[index]);
        for (size_t source = 0; air != nullptr && source < air->sources.size(); ++source) {
            if (!air->sources[source].particles) continue;
            diagnostics.error(fmt::format("forces[{}].sources[{}].particles", index, source),
                              "cannot loop, since a loop's air is simulated before its particles; use a source with a "
                              "`velocity` or a keyed `position`");
        }
    }
}

void describe_changes(const SimulationSetup& original, const LoopPlan& loop, std::vector<std::string>& changes) {
    const auto note = [&](const std::string& what, double before, double after) {
        if (std::abs(after - before) > 1e-7 * before)
            changes.push_back(fmt::format("{} from {:.7g} to {:.7g}", what, before, after));
    };
    const SimulationSetup setup = apply_loop(original, loop);
    note("steps a second", original.steps_per_second, setup.steps_per_second);
    note("seconds of warm-up", original.warmup, setup.warmup);
    for (size_t index = 0; index < setup.forces.size(); ++index) {
        const auto& kind = original.forces[index].kind;
        if (std::holds_alternative<Air>(kind) && !original.emitters.empty())
            changes.push_back(fmt::format("forces[{}] to the air's average", index));
        if (air::has_volume(original.forces[index]))
            changes.push_back(
                fmt::format("forces[{}].volume to a fade between two runs that are a cycle apart", index));
        const auto* wind = std::get_if<Wind>(&kind);
        if (wind == nullptr || wind->gust.velocity == Vec3(0.0)) continue;
        note(fmt::format("forces[{}].gust.period", index), wind->gust.period,
             fit_to_period(wind->gust.period, loop.period));
    }
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        const Emitter& emitter = setup.emitters[index];
        if (loop.rates.contains(emitter.name)) {
            changes.push_back(
                fmt::format("the population of \"{}\" to a rate of {:.4g}", emitter.name, emitter.rate.min.x));
        } else if (const double births =
                       BirthSchedule(emitter, emitter.effective_detail(setup.detail), setup.clock_of(emitter))
                           .unrounded_per_cycle();
                   births > 0) {
            note(fmt::format("the births of \"{}\"", emitter.name), births, std::max(std::round(births), 1.0));
        }
        for (size_t burst = 0; burst < emitter.bursts.size(); ++burst) {
            note(fmt::format("emitters[{}].bursts[{}].every", index, burst),
                 original.emitters[index].bursts[burst].every.value_or(0), emitter.bursts[burst].every.value_or(0));
        }
    }
}

}  // namespace

LoopPlan plan_loop(const SimulationSetup& setup, double period, Diagnostics& diagnostics,
                   std::vector<std::string>& changes, const BirthRateProbe& probe) {
    LoopPlan loop{period, std::max<int64_t>(std::llround(period * setup.steps_per_second), 1)};
    if (setup.snow) {
        diagnostics.error("snow", "cannot loop, since it only grows; leave it out, or pass --set snow=null");
        return loop;
    }
    check_air_sources(setup, diagnostics);
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        if (setup.emitters[index].wipe)
            diagnostics.error(fmt::format("emitters[{}].wipe", index),
                              "cannot loop, since it crosses only once; leave it out");
    }
    std::set<const Emitter*> unsettled_roots;
    for (const Emitter& emitter : setup.emitters) {
        if (!settles_in_warmup(setup, emitter, period)) unsettled_roots.insert(&root_of(setup, emitter));
    }

    double warmup = setup.warmup;
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        const Emitter& emitter = setup.emitters[index];
        if (!unsettled_roots.contains(&root_of(setup, emitter))) {
            loop.warmup_only.insert(emitter.name);
            check_trail_settles(setup, index, period, diagnostics);
            continue;
        }
        double chain_life = max_life(emitter);
        for (const Emitter* ancestor : setup.ancestors_of(emitter)) chain_life += max_life(*ancestor);
        if (chain_life > max_loop_warmup) {
            diagnostics.error(
                fmt::format("emitters[{}].life", index),
                fmt::format("cannot loop, since the warm-up would take {:g} s and the limit is {:g}; shorten "
                            "it, or have every particle born and at the end of its `travel` before time 0",
                            chain_life, max_loop_warmup));
            return loop;
        }
        warmup = std::max(warmup, chain_life + 1 / setup.steps_per_second);
        if (emitter.population) loop.rates[emitter.name] = rate_for_population(setup, emitter, probe);
    }
    loop.warmup_cycles = std::max<int64_t>(static_cast<int64_t>(std::ceil(warmup / period)), 1);
    describe_changes(setup, loop, changes);
    return loop;
}

SimulationSetup apply_loop(SimulationSetup setup, const LoopPlan& loop) {
    for (Emitter& emitter : setup.emitters) {
        emitter.is_warmup_only = loop.warmup_only.contains(emitter.name);
        if (emitter.is_warmup_only) {
            emitter.start = std::max(emitter.start.value_or(-infinity), -setup.warmup);
            emitter.stop = std::min(emitter.stop.value_or(0), 0.0);
        } else if (const auto rate = loop.rates.find(emitter.name); rate != loop.rates.end()) {
            emitter.population.reset();
            emitter.rate = rate->second;
        } else {
            loop_bursts(emitter, loop.period);
        }
    }
    for (Force& force : setup.forces) {
        if (auto* wind = std::get_if<Wind>(&force.kind))
            wind->gust.period = fit_to_period(wind->gust.period, loop.period);
    }
    setup.loop_steps = loop.steps;
    setup.steps_per_second = static_cast<double>(loop.steps) / loop.period;
    setup.warmup = static_cast<double>(loop.warmup_cycles) * loop.period;
    return setup;
}

}  // namespace plume
