#include "sim/loop.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/births.h"
#include "sim/simulation.h"

namespace plume {
namespace {

/// In seconds.
constexpr double longest_loop_warmup = 3600;

double longest_life(const Emitter& emitter) {
    return emitter.life.bounds().high.x;
}

double longest_travel(const Emitter& emitter) {
    return std::min(longest_life(emitter), emitter.travel.value_or(infinity).bounds().high.x);
}

const Emitter& root_of(const Setup& setup, const Emitter& emitter) {
    const std::vector<const Emitter*> ancestors = setup.ancestors_of(emitter);
    return ancestors.empty() ? emitter : *ancestors.back();
}

/// The time of the emitter's last birth if that is before time 0, or else infinity.
double last_early_birth(const Setup& setup, const Emitter& emitter, double period) {
    if (emitter.population) return infinity;
    if (const Emitter* parent = setup.parent_of(emitter)) {
        const double delay = emitter.parent->on == Occasion::death ? longest_life(*parent) : longest_travel(*parent);
        return last_early_birth(setup, *parent, period) + delay;
    }
    const Clock clock = setup.clock();
    const Births births(emitter, emitter.detail_of(setup.detail), clock);
    const uint64_t count = births.count_by(std::nextafter(clock.tick_of(period), 0.0));
    const double last = count > 0 ? clock.time_of(births.tick_of(count - 1)) : infinity;
    return last < 0 ? last : infinity;
}

/// Whether every particle of the emitter is either dead by time 0, or at rest by then and alive for the whole clip.
bool is_over_by_the_start(const Setup& setup, const Emitter& emitter, double period) {
    const double last = last_early_birth(setup, emitter, period);
    return last + longest_life(emitter) <= 0 ||
           (last + longest_travel(emitter) <= 0 && emitter.life.bounds().low.x > setup.warmup + period &&
            !emitter.flicker);
}

/// The birth rate that sustains the emitter's population: population / mean life. If colliders may cut lives short,
/// it is measured by simulating a small sample.
double rate_for_population(Setup setup, Emitter emitter) {
    constexpr int64_t sample = 2000;
    constexpr double longest_trial_life = 30;
    const auto population = static_cast<double>(emitter.population.value_or(0));
    const double by_age = population / emitter.life.bounds().center().x;
    if (!setup.may_kill(emitter)) return by_age;

    const double life = std::min(longest_life(emitter), longest_trial_life);
    emitter.population = sample;
    emitter.fill_time = life;
    emitter.start = emitter.stop = std::nullopt;
    setup.emitters = {emitter};
    setup.detail = 1;
    setup.warmup = 0;
    Simulation simulation(setup);
    const auto born_by = [&](double time) {
        simulation.advance_to(time);
        uint32_t latest = 0;
        simulation.visit_in_order([&](const Simulation::Part& part) {
            if (part.batch.count() > 0) latest = part.batch.block.ids[part.batch.count() - 1];
        });
        return static_cast<double>(latest);
    };
    const double when_full = born_by(2 * life);
    return std::max(by_age, (born_by(4 * life) - when_full) / (2 * life) * population / sample);
}

/// Fits endless bursts to the period. If the emitter fires only in the warm-up, moves its bursts into the cycle.
void loop_bursts(Emitter& emitter, double period) {
    const auto within = [](double time, double length) { return time - length * std::floor(time / length); };
    const auto is_in_clip = [&](const Burst& burst) { return burst.every || (burst.time >= 0 && burst.time < period); };
    const bool only_early = emitter.rate == NumberValue(0) && std::ranges::none_of(emitter.bursts, is_in_clip);
    for (Burst& burst : emitter.bursts) {
        if (burst.every && !burst.times) {
            burst.every = fitted(*burst.every, period);
            burst.time = within(burst.time, *burst.every);
        } else if (only_early && burst.time < 0) {
            burst.time = within(burst.time, period);
        }
    }
}

void describe_changes(const Setup& plain, const Loop& loop, std::vector<std::string>& changes) {
    const auto note = [&](const std::string& what, double before, double after) {
        if (std::abs(after - before) > 1e-7 * before)
            changes.push_back(fmt::format("{} from {:.7g} to {:.7g}", what, before, after));
    };
    const Setup setup = looped(plain, loop);
    note("steps a second", plain.steps_per_second, setup.steps_per_second);
    note("seconds of warm-up", plain.warmup, setup.warmup);
    for (size_t index = 0; index < setup.forces.size(); ++index) {
        const auto& kind = plain.forces[index].kind;
        if (std::holds_alternative<Air>(kind)) changes.push_back(fmt::format("forces[{}] to the air's average", index));
        const auto* wind = std::get_if<Wind>(&kind);
        if (wind == nullptr || wind->gust.velocity == Vec3(0.0)) continue;
        note(fmt::format("forces[{}].gust.period", index), wind->gust.period, fitted(wind->gust.period, loop.period));
    }
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        const Emitter& emitter = setup.emitters[index];
        if (loop.rates.contains(emitter.name)) {
            changes.push_back(
                fmt::format("the population of \"{}\" to a rate of {:.4g}", emitter.name, emitter.rate.min.x));
        } else if (const double births =
                       Births(emitter, emitter.detail_of(setup.detail), setup.clock_of(emitter)).unrounded_per_lap();
                   births > 0) {
            note(fmt::format("the births of \"{}\"", emitter.name), births, std::max(std::round(births), 1.0));
        }
        for (size_t burst = 0; burst < emitter.bursts.size(); ++burst) {
            note(fmt::format("emitters[{}].bursts[{}].every", index, burst),
                 plain.emitters[index].bursts[burst].every.value_or(0), emitter.bursts[burst].every.value_or(0));
        }
    }
}

}  // namespace

Loop plan_loop(const Setup& setup, double period, Findings& findings, std::vector<std::string>& changes) {
    Loop loop{period, std::max<int64_t>(std::llround(period * setup.steps_per_second), 1)};
    if (setup.snow) {
        findings.error("snow", "cannot loop, since it only grows; leave it out, or pass --set snow=null");
        return loop;
    }
    std::set<const Emitter*> unsettled_roots;
    for (const Emitter& emitter : setup.emitters) {
        if (!is_over_by_the_start(setup, emitter, period)) unsettled_roots.insert(&root_of(setup, emitter));
    }

    double warmup = setup.warmup;
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        const Emitter& emitter = setup.emitters[index];
        if (!unsettled_roots.contains(&root_of(setup, emitter))) {
            loop.prologue.insert(emitter.name);
            continue;
        }
        double chain = longest_life(emitter);
        for (const Emitter* ancestor : setup.ancestors_of(emitter)) chain += longest_life(*ancestor);
        if (chain > longest_loop_warmup) {
            findings.error(
                fmt::format("emitters[{}].life", index),
                fmt::format("cannot loop, since the warm-up would take {:g} s and the limit is {:g}; shorten "
                            "it, or have every particle born and at the end of its `travel` before time 0",
                            chain, longest_loop_warmup));
            return loop;
        }
        warmup = std::max(warmup, chain + 1 / setup.steps_per_second);
        if (emitter.population) loop.rates[emitter.name] = rate_for_population(setup, emitter);
    }
    loop.warmup_laps = std::max<int64_t>(static_cast<int64_t>(std::ceil(warmup / period)), 1);
    describe_changes(setup, loop, changes);
    return loop;
}

Setup looped(Setup setup, const Loop& loop) {
    for (Emitter& emitter : setup.emitters) {
        emitter.is_prologue = loop.prologue.contains(emitter.name);
        if (emitter.is_prologue) {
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
        if (auto* wind = std::get_if<Wind>(&force.kind)) wind->gust.period = fitted(wind->gust.period, loop.period);
    }
    setup.loop_steps = loop.steps;
    setup.steps_per_second = static_cast<double>(loop.steps) / loop.period;
    setup.warmup = static_cast<double>(loop.warmup_laps) * loop.period;
    return setup;
}

}  // namespace plume
