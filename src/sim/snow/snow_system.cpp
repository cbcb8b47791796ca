#include "sim/snow/snow_system.h"

#include "sim/simulation_setup.h"

namespace plume {
namespace {

/// Snow grows too slowly for these steps to show, and a static camera need not redraw it between them.
constexpr double settlings_per_second = 10;

/// The facets of the static colliders that affect any emitter of snow.
Facets static_facets(const SimulationSetup& setup) {
    Facets all;
    for (const Collider& collider : setup.colliders) {
        const auto stops_flakes = [&](const Emitter& emitter) {
            return setup.snow->affects.includes(emitter.name) && collider.affects.includes(emitter.name);
        };
        if (collider.moves() || std::ranges::none_of(setup.emitters, stops_flakes)) continue;
        const Facets facets = collider.facets();
        all.insert(all.end(), facets.begin(), facets.end());
    }
    return all;
}

}  // namespace

SnowSystem::SnowSystem(const SimulationSetup& setup)
    : cover(*setup.snow, static_facets(setup)),
      steps_between_settlings_(
          std::max<int64_t>(1, static_cast<int64_t>(setup.steps_per_second / settlings_per_second))) {
    for (const Emitter& emitter : setup.emitters) {
        flake_units_.push_back(cover.units_per_flake(emitter.effective_detail(setup.detail)));
    }
}

int64_t SnowSystem::next_settling(int64_t tick) const {
    return (tick + steps_between_settlings_) / steps_between_settlings_ * steps_between_settlings_;
}

void SnowSystem::land(size_t emitter, std::span<const Impact> landings) {
    for (const Impact& impact : landings) cover.land(impact, flake_units_[emitter]);
}

}  // namespace plume
