#include "scene/effects/scoping.h"

#include "scene/scene.h"
#include "sim/forces/force_field.h"

namespace plume {

void scope_names(Scene& scene, const InstanceInfo& instance) {
    const auto scope = [&](std::string& name) {
        if (!name.empty()) name = scoped_name(instance.name, name);
    };
    const auto scope_filter = [&](EmitterFilter& filter) {
        if (filter.names) std::ranges::for_each(*filter.names, scope);
    };
    for (auto& [emitter, look] : scene.emitters) {
        emitter.instance = instance;
        scope(emitter.name);
        if (emitter.parent) scope(emitter.parent->name);
        if (emitter.in_flame) scope(*emitter.in_flame);
    }
    // A force with no name takes its random numbers from its place in the list, which other effects would change.
    const SimulationSetup unscoped{.forces = scene.forces};
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        Force& force = scene.forces[index];
        force.instance = instance;
        force.name = scoped_name(instance.name, force_label(unscoped, index));
        scope_filter(force.affects);
        auto* air = std::get_if<Air>(&force.kind);
        for (size_t source = 0; air != nullptr && source < air->sources.size(); ++source) {
            if (std::optional<std::string>& particles = air->sources[source].particles) scope(*particles);
        }
    }
    for (SceneCollider& entry : scene.colliders) {
        scope(entry.collider.name);
        scope_filter(entry.collider.affects);
    }
    for (Prop& prop : scene.world.props) {
        scope(prop.name);
        if (auto* volume = std::get_if<VolumeProp>(&prop.geometry)) volume->instance = instance;
    }
    for (ModelInstance& model : scene.models) scope(model.name);
}

}  // namespace plume
