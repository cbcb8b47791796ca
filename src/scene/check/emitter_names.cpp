#include "scene/check/emitter_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/strings.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "scene/text.h"
#include "sim/air/environment.h"

namespace plume {
namespace {

std::string unknown_emitter_message(const std::string& name, std::span<const std::string_view> emitters) {
    constexpr size_t max_listed = 12;
    const std::string choices = emitters.empty()
                                    ? "the scene has none"
                                    : "use " + prose_list(emitters.first(std::min(emitters.size(), max_listed)), "or");
    return fmt::format("no emitter is named {}; {}", in_quotes(name), suggest(name, emitters, choices));
}

void check_parent(const SimulationSetup& settings, size_t index, std::span<const std::string_view> emitters,
                  Diagnostics& diagnostics) {
    const Emitter& emitter = settings.emitters[index];
    if (!emitter.parent) return;
    const std::string path = index_path("emitters", index) + ".parent.name";
    const std::vector<const Emitter*> ancestors = settings.ancestors_of(emitter);
    if (ancestors.empty()) return diagnostics.error(path, unknown_emitter_message(emitter.parent->name, emitters));
    if (ancestors.size() <= max_child_depth) return;

    std::string chain = in_quotes(emitter.name);
    for (const Emitter* ancestor : ancestors) {
        chain += " from " + in_quotes(ancestor->name);
        if (ancestor != &emitter) continue;
        return diagnostics.error(path, fmt::format("makes a cycle, {}; one of them must have no parent", chain));
    }
    diagnostics.error(path, fmt::format("nests more than {} deep, which is the limit: {}", max_child_depth, chain));
}

void check_emitter_filter(const EmitterFilter& filter, const std::string& path,
                          std::span<const std::string_view> emitters, Diagnostics& diagnostics) {
    if (!filter.names) return;
    if (filter.names->empty()) diagnostics.warn(path, "is empty, so this acts on nothing; leave it out to act on all");
    const auto is_unknown = [&](const std::string& name) {
        return std::ranges::find(emitters, name) == emitters.end();
    };
    for (size_t index = 0; index < filter.names->size() && diagnostics.entries().size() < DiagnosticReport::max_entries;
         ++index) {
        const std::string& name = (*filter.names)[index];
        if (!is_unknown(name)) continue;
        diagnostics.error(index_path(path, index), unknown_emitter_message(name, emitters));
    }
}

void check_source_particles(const Air& air, const std::string& path, std::span<const std::string_view> emitters,
                            Diagnostics& diagnostics) {
    for (size_t index = 0; index < air.sources.size(); ++index) {
        const std::optional<std::string>& name = air.sources[index].particles;
        if (!name || std::ranges::find(emitters, *name) != emitters.end()) continue;
        diagnostics.error(index_path(path + ".sources", index) + ".particles",
                          unknown_emitter_message(*name, emitters));
    }
}

void check_in_flame(const std::string& name, const std::string& path, std::span<const Force> forces,
                    Diagnostics& diagnostics) {
    std::vector<std::string_view> volumes;
    for (const Force& force : forces) {
        if (!air::has_volume(force) || force.name.empty()) continue;
        volumes.push_back(force.name);
        if (force.name != name) continue;
        const auto has_fuel = [](const AirSource& source) { return source.fuel.bounds().max.x > 0; };
        if (std::ranges::none_of(air::as_air(force)->sources, has_fuel))
            diagnostics.warn(path, fmt::format("never fires, since no source of {} has `fuel`", in_quotes(name)));
        return;
    }
    const auto is_named_air = [&](const Force& force) { return air::as_air(force) != nullptr && force.name == name; };
    if (!name.empty() && std::ranges::any_of(forces, is_named_air))
        return diagnostics.error(path,
                                 fmt::format(R"(the air {} has no flames; give it "volume": {{}})", in_quotes(name)));
    const std::string choices =
        volumes.empty() ? "give an air a `name` and a `volume`" : "use " + prose_list(volumes, "or");
    diagnostics.error(
        path, fmt::format("no air with a volume is named {}; {}", in_quotes(name), suggest(name, volumes, choices)));
}

void check_snow_lands(const Scene& scene, Diagnostics& diagnostics) {
    for (const auto& [emitter, look] : scene.emitters) {
        if (!scene.snow->snow.affects.includes(emitter.name)) continue;
        for (const SceneCollider& entry : scene.colliders) {
            const Response response = entry.collider.response.value_or(emitter.response);
            const bool lands = std::holds_alternative<Kill>(response) || std::holds_alternative<Stick>(response);
            if (lands && entry.collider.affects.includes(emitter.name)) return;
        }
    }
    diagnostics.warn("snow", "never grows, since nothing lands; add a collider, and a `response` of `kill` or `stick`");
}

}  // namespace

void check_emitter_names(const Scene& scene, Diagnostics& diagnostics) {
    std::vector<std::string_view> names;
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        const std::string& name = scene.emitters[index].emitter.name;
        const std::string path = index_path("emitters", index) + ".name";
        const auto first = std::ranges::find(names, name);
        if (first != names.end() && !name.empty()) {
            diagnostics.error(path, fmt::format("{} is also the name of emitters[{}]; give each its own",
                                                in_quotes(name), first - names.begin()));
        }
        names.push_back(name);
    }
    std::erase(names, "");
    const SimulationSetup settings = to_simulation_setup(scene);
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        check_parent(settings, index, names, diagnostics);
        if (const std::optional<std::string>& name = settings.emitters[index].in_flame)
            check_in_flame(*name, index_path("emitters", index) + ".in_flame", scene.forces, diagnostics);
    }
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        if (const Air* air = air::as_air(scene.forces[index]))
            check_source_particles(*air, index_path("forces", index), names, diagnostics);
    }
    if (scene.snow) {
        check_emitter_filter(scene.snow->snow.affects, "snow.affects", names, diagnostics);
        check_snow_lands(scene, diagnostics);
    }
    for (const Force& force : scene.forces) {
        if (air::has_volume(force) && !force.name.empty()) names.push_back(force.name);
    }
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        check_emitter_filter(scene.forces[index].affects, index_path("forces", index) + ".affects", names, diagnostics);
    }
    for (size_t index = 0; index < scene.colliders.size(); ++index) {
        check_emitter_filter(scene.colliders[index].collider.affects, index_path("colliders", index) + ".affects",
                             names, diagnostics);
    }
}

}  // namespace plume
