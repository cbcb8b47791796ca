#include "sim/setup.h"

#include <algorithm>

#include "sim/births.h"

namespace plume {
namespace {

/// An upper bound on the births by rate and bursts in any window of `seconds` up to `end_time`.
double most_scheduled(const Setup& setup, const Emitter& emitter, double seconds, double end_time) {
    const Clock clock = setup.clock_of(emitter);
    const Births births(emitter, emitter.detail_of(setup.detail), clock);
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
    double by_rate = emitter.rate.bounds().high.x * seconds;
    for (const Burst& burst : emitter.bursts) {
        by_rate += static_cast<double>(burst.count) * (burst.every ? std::floor(seconds / *burst.every) + 1 : 1);
    }
    if (clock.loop_steps > 0) return peak;
    return std::min(peak, std::ceil(by_rate * emitter.detail_of(setup.detail)));
}

/// As `max_scheduled_births`, but also for populations and children.
double most_births(const Setup& setup, const Emitter& emitter, double seconds, double end_time) {
    end_time = std::min(end_time, emitter.stop.value_or(infinity));
    if (emitter.population) {
        const double turnovers = std::min(seconds, end_time + setup.warmup) / emitter.life.bounds().center().x;
        return static_cast<double>(emitter.population_at(setup.detail)) * std::max(1 + turnovers, 0.0);
    }
    if (!emitter.parent) return most_scheduled(setup, emitter, seconds, end_time);

    const Parent& link = *emitter.parent;
    const Emitter* parent = setup.parent_of(emitter);
    if (parent == nullptr || link.on == Occasion::collision) return 0;
    const double detail = emitter.detail_of(setup.detail) / parent->detail_of(setup.detail);
    const double count = link.count.bounds().center().x;
    const Bounds life = parent->life.bounds();
    if (link.on == Occasion::death) {
        // Varying lifetimes spread the deaths out, so deaths are no more bunched than births.
        return detail * count * most_births(setup, *parent, seconds, end_time - life.low.x);
    }
    const double active = std::min(life.center().x, parent->travel.value_or(life.center().x).bounds().center().x);
    const double stretch = active * (link.during.y - link.during.x);
    const double each = link.rate ? *link.rate * stretch : count;
    const double first_end = end_time - active * link.during.x;
    const double seen = std::clamp(first_end + setup.warmup, 0.0, seconds);
    return detail * each * (seen < stretch ? seen / stretch : 1) *
           most_births(setup, *parent, std::max(seconds, stretch), first_end);
}

}  // namespace

const Emitter* Setup::parent_of(const Emitter& emitter) const {
    if (!emitter.parent) return nullptr;
    const auto found = std::ranges::find(emitters, emitter.parent->name, &Emitter::name);
    return found != emitters.end() ? &*found : nullptr;
}

std::vector<const Emitter*> Setup::ancestors_of(const Emitter& emitter) const {
    std::vector<const Emitter*> ancestors;
    for (const Emitter* next = parent_of(emitter); next != nullptr && ancestors.size() <= deepest_nesting;
         next = parent_of(*next)) {
        ancestors.push_back(next);
    }
    return ancestors;
}

bool Setup::may_kill(const Emitter& emitter) const {
    return std::ranges::any_of(colliders, [&](const Collider& collider) {
        return collider.affects.includes(emitter.name) &&
               (std::holds_alternative<Kill>(collider.response.value_or(emitter.response)) ||
                !collider.motion.is_still());
    });
}

size_t block_bytes(const Emitter& emitter) {
    const size_t extras = (emitter.parent ? size_t{Heritage::count} : 0) + (emitter.travel ? 1 : 0) +
                          (emitter.history ? History::column_of(emitter.history->segments + 1, 0) : 0);
    return sizeof(Block) + extras * sizeof(Column);
}

double peak_particles(const Setup& setup, const Emitter& emitter, double end_time) {
    if (emitter.population) return static_cast<double>(emitter.population_at(setup.detail));
    if (setup.ancestors_of(emitter).size() > deepest_nesting) return 0;
    // Dead particles are removed once per step.
    return most_births(setup, emitter, emitter.life.bounds().high.x + 1 / setup.steps_per_second, end_time);
}

double expected_particles(const Setup& setup, const Emitter& emitter, double end_time) {
    Emitter average = emitter;
    average.life = emitter.life.bounds().center().x;
    return peak_particles(setup, average, end_time);
}

}  // namespace plume
