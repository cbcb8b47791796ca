#include "sim/snow/snowfall.h"

#include "sim/setup.h"

namespace plume {
namespace {

/// Snow grows too slowly for these steps to show, and a static camera need not redraw it between them.
constexpr double settlings_per_second = 10;

/// The facets of the static colliders that affect any emitter of snow.
Facets resting_places(const Setup& setup) {
    Facets all;
    for (const Collider& collider : setup.colliders) {
        const auto stops_flakes = [&](const Emitter& emitter) {
            return setup.snow->affects.includes(emitter.name) && collider.affects.includes(emitter.name);
        };
        if (!collider.motion.is_still() || std::ranges::none_of(setup.emitters, stops_flakes)) continue;
        const Pose pose = Course(collider.motion).at(0);
        for (Facet facet : std::visit([](const auto& form) { return form.facets(); }, collider.geometry)) {
            for (Vec3& corner : facet.corners) corner = pose.to_world(corner);
            all.push_back(facet);
        }
    }
    return all;
}

}  // namespace

Snowfall::Snowfall(const Setup& setup)
    : cover(*setup.snow, resting_places(setup)),
      steps_between_settlings_(
          std::max<int64_t>(1, static_cast<int64_t>(setup.steps_per_second / settlings_per_second))) {
    for (const Emitter& emitter : setup.emitters) {
        flake_grains_.push_back(cover.grains_of_flake(emitter.detail_of(setup.detail)));
    }
}

int64_t Snowfall::next_settling(int64_t tick) const {
    return (tick + steps_between_settlings_) / steps_between_settlings_ * steps_between_settlings_;
}

void Snowfall::land(size_t emitter, std::span<const Impact> landings) {
    for (const Impact& impact : landings) cover.land(impact, flake_grains_[emitter]);
}

}  // namespace plume
