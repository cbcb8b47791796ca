#include "sim/air/environment.h"

#include "sim/simulation_setup.h"

namespace plume::air {
namespace {

/// The names by which an `affects` list can refer to what the air carries: its emitters, and its own gas.
std::vector<std::string_view> carried_names(const SimulationSetup& setup, const Air& air) {
    const auto air_force = std::ranges::find(setup.forces, &air, as_air);
    std::vector<std::string_view> names;
    for (const Emitter& emitter : setup.emitters) {
        if (air_force == setup.forces.end() || air_force->affects.includes(emitter.name)) names.push_back(emitter.name);
    }
    if (air_force != setup.forces.end() && air.volume) names.push_back(air_force->name);
    return names;
}

bool same_for_all_particles(const Value& value) {
    return value.min == value.max && (!value.curve || value.curve->over == CurveInput::time);
}

}  // namespace

const Air* as_air(const Force& force) {
    return std::get_if<Air>(&force.kind);
}

std::vector<const Collider*> colliders_of(const SimulationSetup& setup, const Air& air) {
    const auto carried = carried_names(setup, air);
    std::vector<const Collider*> walls;
    for (const Collider& collider : setup.colliders) {
        const auto collides_with = [&](std::string_view name) { return collider.affects.includes(name); };
        if (!collider.affects.names || std::ranges::any_of(carried, collides_with)) walls.push_back(&collider);
    }
    return walls;
}

std::vector<const Collider*> walls_of(const SimulationSetup& setup, const Air& air) {
    std::vector<const Collider*> walls = colliders_of(setup, air);
    std::erase_if(walls, [](const Collider* collider) { return collider->moves(); });
    return walls;
}

std::vector<const Collider*> moving_walls_of(const SimulationSetup& setup, const Air& air) {
    std::vector<const Collider*> walls = colliders_of(setup, air);
    std::erase_if(walls, [](const Collider* collider) { return !collider->moves(); });
    return walls;
}

bool affects_particles(const SimulationSetup& setup, const Air& air) {
    const auto air_force = std::ranges::find(setup.forces, &air, as_air);
    return std::ranges::any_of(setup.emitters, [&](const Emitter& emitter) {
        return air_force == setup.forces.end() || air_force->affects.includes(emitter.name);
    });
}

AmbientWind::AmbientWind(const SimulationSetup& setup, const Air& air) {
    const auto carried = carried_names(setup, air);
    for (const Force& force : setup.forces) {
        const auto* wind = std::get_if<Wind>(&force.kind);
        const auto is_affected = [&](std::string_view name) { return force.affects.includes(name); };
        if (wind != nullptr && same_for_all_particles(force.strength) && std::ranges::all_of(carried, is_affected)) {
            winds_.push_back({*wind, Spline(force.strength), force.attach});
        }
    }
}

Vec3 AmbientWind::at(double time) const {
    Vec3 sum(0.0);
    for (const ScaledWind& entry : winds_)
        sum += entry.attach.at(time).rotation * entry.wind.at(time) * entry.strength.at(time).x;
    return sum;
}

}  // namespace plume::air
