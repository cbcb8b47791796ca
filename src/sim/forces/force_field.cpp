#include "sim/forces/force_field.h"

#include <algorithm>

#include "sim/air/air_simulation.h"
#include "sim/forces/attached_field.h"
#include "sim/simulation_setup.h"

namespace plume {

std::string force_label(const SimulationSetup& setup, size_t index) {
    const Force& force = setup.forces[index];
    if (!force.name.empty()) return force.name;
    const auto same_type = [&](const Force& other) { return other.kind.index() == force.kind.index(); };
    const auto earlier = std::count_if(setup.forces.data(), &force, same_type);
    return std::string(std::visit([](const auto& kind) { return kind.type; }, force.kind)) + std::to_string(earlier);
}

RandomKey force_key(const SimulationSetup& setup, size_t index) {
    return setup.key_of(setup.forces[index].instance) / "force" / force_label(setup, index);
}

std::unique_ptr<ForceField> create_force_field(const SimulationSetup& setup, size_t index, const AirSimulation* air) {
    const Force& force = setup.forces[index];
    const auto create_in = [&](const SimulationSetup& scene) {
        const ForceContext context{scene, force.affects, force_key(setup, index), air};
        return std::visit([&](const auto& kind) { return kind.create_field(context); }, force.kind);
    };
    if (!force.attach.frame) return create_in(setup);
    // Turbulence's `BoundaryRamp` is a grid in world space, which is not valid in another frame.
    SimulationSetup without_colliders = setup;
    without_colliders.colliders.clear();
    return attach_field(create_in(without_colliders), force);
}

std::vector<std::unique_ptr<ForceField>> create_force_fields(
    const SimulationSetup& setup, std::span<const std::unique_ptr<AirSimulation>> air_boxes) {
    std::vector<std::unique_ptr<ForceField>> force_fields;
    for (size_t index = 0; index < setup.forces.size(); ++index) {
        const auto box = std::ranges::find(air_boxes, index, &AirSimulation::force_index);
        force_fields.push_back(create_force_field(setup, index, box != air_boxes.end() ? box->get() : nullptr));
    }
    return force_fields;
}

}  // namespace plume
