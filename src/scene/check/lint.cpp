#include "scene/check/lint.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/math/spline.h"
#include "core/strings.h"
#include "scene/check/volumes.h"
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

void check_source_counts(const Scene& scene, double end_time, Diagnostics& diagnostics) {
    constexpr double many_particles = 1e5;
    for (size_t force = 0; force < scene.forces.size(); ++force) {
        const Air* air = air::as_air(scene.forces[force]);
        for (size_t index = 0; air != nullptr && index < air->sources.size(); ++index) {
            if (!air->sources[index].particles) continue;
            SimulationSetup settings = to_simulation_setup(scene);
            settings.detail = std::min(settings.detail, 1.0);
            const auto emitter = std::ranges::find(settings.emitters, *air->sources[index].particles, &Emitter::name);
            const double count =
                emitter != settings.emitters.end() ? expected_particles(settings, *emitter, end_time) : 0;
            if (count <= many_particles) continue;
            diagnostics.warn(fmt::format("forces[{}].sources[{}].particles", force, index),
                             fmt::format("makes {:.3g} spheres at once, which is slow; a few thousand from an emitter "
                                         "of their own look the same",
                                         count));
        }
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

bool is_zero(const Value& value) {
    const Bounds bounds = value.bounds();
    return bounds.min == Vec3(0.0) && bounds.max == Vec3(0.0);
}

/// Curves never overshoot their neighbouring keys, so it is enough to test the keys and the ends of the interval.
bool has_positive_rate(const Value& rate, double start, double end) {
    if (!rate.curve) return !is_zero(rate);
    const Spline spline(rate);
    const auto is_positive_at = [&](double time) { return spline.at(std::clamp(time, start, end)).x > 0; };
    return is_positive_at(start) || is_positive_at(end) ||
           std::ranges::any_of(rate.curve->keys, is_positive_at, &CurveKey::x);
}

bool ever_emits(const Emitter& emitter, double start, double end) {
    start = std::max(start, emitter.start.value_or(start));
    end = std::min(end, emitter.stop.value_or(end));
    if (start > end) return false;
    if (emitter.parent) return emitter.parent->rate ? *emitter.parent->rate > 0 : !is_zero(emitter.parent->count);
    const auto bursts_in_range = [&](const Burst& burst) {
        const double repeats = burst.times ? static_cast<double>(*burst.times - 1) : infinity;
        return burst.count > 0 && burst.time <= end && burst.time + (burst.every ? *burst.every * repeats : 0) >= start;
    };
    return emitter.population > 0 || has_positive_rate(emitter.rate, start, end) ||
           std::ranges::any_of(emitter.bursts, bursts_in_range);
}

void check_births(const Emitter& emitter, const std::string& path, double start, double end, Diagnostics& diagnostics) {
    // A control at 0 is how a part of an effect is turned off.
    if (!emitter.instance.name.empty() && !ever_emits(emitter, -max_duration, max_duration)) return;
    if (!ever_emits(emitter, start, end)) {
        return diagnostics.warn(
            path, fmt::format("never fires from {} to {} s; {}", number_text(start), number_text(end),
                              emitter.instance.name.empty() ? "give it a rate, or a burst in that time"
                                                            : "change the effect's `start`, or the `duration`"));
    }
    for (size_t index = 0; index < emitter.bursts.size(); ++index) {
        if (emitter.bursts[index].time >= start || emitter.bursts[index].every) continue;
        diagnostics.warn(join_path(index_path(path + ".bursts", index), "time"),
                         fmt::format("is before the clock starts at {} s; lengthen the warmup", number_text(start)));
    }
}

/// The path, relative to the emitter, of the field that sets how many particles are born.
const char* birth_count_field(const Emitter& emitter) {
    if (emitter.parent) return emitter.parent->rate ? ".parent.rate" : ".parent.count";
    if (emitter.population) return ".population";
    return is_zero(emitter.rate) ? ".bursts" : ".rate";
}

void check_total_births(const SimulationSetup& settings, double end_time, Diagnostics& diagnostics) {
    for (size_t index = 0; index < settings.emitters.size(); ++index) {
        const Emitter& emitter = settings.emitters[index];
        const double births = total_births(settings, emitter, end_time);
        if (births <= max_ids) continue;
        diagnostics.error(
            index_path("emitters", index) + birth_count_field(emitter),
            fmt::format("makes {:.3g} births in {} s; the limit for one emitter is {:.3g}, so lower it or "
                        "the detail, or shorten the run",
                        births, number_text(settings.warmup + end_time), max_ids));
    }
}

void check_size_and_alpha(const Look& look, const std::string& path, Diagnostics& diagnostics) {
    if (std::holds_alternative<Invisible>(look.draw)) return;
    if (is_zero(look.size) && !std::holds_alternative<PointSprite>(look.draw))
        diagnostics.warn(path + ".size", "is always 0, so nothing is seen");
    if (is_zero(look.alpha)) diagnostics.warn(path + ".alpha", "is always 0, so nothing is seen");
}

/// Below about 3000 K a black body has next to no blue for `color` to multiply.
void check_fire_tint(const Look& look, const std::string& path, Diagnostics& diagnostics) {
    if (!look.temperature || look.flame_color || look.material().lit || look.temperature->bounds().max.x > 3000) return;
    const Vec3 tint = look.color.bounds().max;
    if (tint.b <= 2 * tint.r || tint.b < tint.g) return;
    diagnostics.warn(
        path + ".color",
        "multiplies the light of `temperature`, which has next to no blue; for a blue fire, use `flame_color`");
}

void check_flame_color(const Look& look, const std::string& path, Diagnostics& diagnostics) {
    if (look.flame_color && !look.temperature)
        diagnostics.warn(path + ".flame_color", "does nothing without a `temperature`; add one, such as 1700");
}

void check_collision_trigger(const Scene& scene, size_t index, Diagnostics& diagnostics) {
    const std::optional<ParentLink>& parent = scene.emitters[index].emitter.parent;
    if (!parent || parent->on != SpawnTrigger::collision) return;
    const auto affects_parent = [&](const SceneCollider& entry) {
        return entry.collider.affects.includes(parent->name);
    };
    if (std::ranges::any_of(scene.colliders, affects_parent)) return;
    diagnostics.warn(index_path("emitters", index) + ".parent.on",
                     fmt::format("never fires, since no collider acts on {}; add one", in_quotes(parent->name)));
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

bool moves_air(const Force& force) {
    return std::holds_alternative<Wind>(force.kind) || std::holds_alternative<Turbulence>(force.kind) ||
           std::holds_alternative<Vortex>(force.kind) || air::as_air(force) != nullptr;
}

void check_drag_coupling(const Force& force, const std::string& path, const Scene& scene, Diagnostics& diagnostics) {
    const auto is_moved_gas = [&](const Force& other) {
        return air::has_volume(other) && (&other == &force || force.affects.includes(other.name));
    };
    if (std::ranges::any_of(scene.forces, is_moved_gas)) return;
    bool affects_any = false;
    for (const auto& [emitter, look] : scene.emitters) {
        if (!force.affects.includes(emitter.name)) continue;
        if (!is_zero(emitter.drag) || (look.sway && std::holds_alternative<Wind>(force.kind))) return;
        affects_any = true;
    }
    if (affects_any)
        diagnostics.warn(
            path, "moves nothing, since particles feel the air only through drag; give an emitter a drag, such as 2");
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

void check_run_limits(const Scene& scene, double end_time, Diagnostics& diagnostics) {
    const SimulationSetup settings = to_simulation_setup(scene);
    const double steps = (settings.warmup + end_time) * settings.steps_per_second;
    if (steps > max_steps) {
        diagnostics.error("steps_per_second",
                          fmt::format("makes {:.3g} steps in {} s; the limit is {}, so lower it or shorten the run",
                                      steps, number_text(settings.warmup + end_time), number_text(max_steps)));
    }

    std::vector<double> peaks;
    double total = 0;
    for (const Emitter& emitter : settings.emitters) {
        total += peaks.emplace_back(peak_particles(settings, emitter, end_time) *
                                    static_cast<double>(settings.particle_cost(emitter)));
    }
    if (total <= max_particles) return check_total_births(settings, end_time, diagnostics);
    const auto largest_index = static_cast<size_t>(std::ranges::max_element(peaks) - peaks.begin());
    diagnostics.error(
        index_path("emitters", largest_index) + birth_count_field(settings.emitters[largest_index]),
        fmt::format(
            "brings the scene to {:.3g} particles at once; the limit is {}, so lower the rate, count, life or detail",
            total, number_text(max_particles)));
}

void lint_scene(const Scene& scene, double end_time, Diagnostics& diagnostics) {
    check_volume_sequences(scene, diagnostics);
    check_source_counts(scene, end_time, diagnostics);
    if (scene.emitters.empty() && !has_volume(scene))
        diagnostics.warn("emitters", "there are none, so the scene has no particles");
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        const std::string path = index_path("emitters", index);
        check_births(scene.emitters[index].emitter, path, 0 - scene.warmup, end_time, diagnostics);
        check_collision_trigger(scene, index, diagnostics);
        check_size_and_alpha(scene.emitters[index].look, path, diagnostics);
        check_fire_tint(scene.emitters[index].look, path, diagnostics);
        check_flame_color(scene.emitters[index].look, path, diagnostics);
    }
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        if (moves_air(scene.forces[index]))
            check_drag_coupling(scene.forces[index], index_path("forces", index), scene, diagnostics);
    }
}

}  // namespace plume
