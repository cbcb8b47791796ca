#include "scene/lint.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/spline.h"
#include "scene/path.h"
#include "scene/scene.h"
#include "scene/text.h"
#include "sim/air/setting.h"

namespace plume {
namespace {

std::string no_such_emitter(const std::string& name, std::span<const std::string_view> emitters) {
    constexpr size_t most_listed = 12;
    const std::string choices = emitters.empty()
                                    ? "the scene has none"
                                    : "use " + alternatives(emitters.first(std::min(emitters.size(), most_listed)));
    return fmt::format("no emitter is named {}; {}", in_quotes(name), suggest(name, emitters, choices));
}

void check_parent(const Setup& setup, size_t index, std::span<const std::string_view> emitters, Findings& findings) {
    const Emitter& emitter = setup.emitters[index];
    if (!emitter.parent) return;
    const std::string path = index_path("emitters", index) + ".parent.name";
    const std::vector<const Emitter*> ancestors = setup.ancestors_of(emitter);
    if (ancestors.empty()) return findings.error(path, no_such_emitter(emitter.parent->name, emitters));
    if (ancestors.size() <= deepest_nesting) return;

    std::string chain = in_quotes(emitter.name);
    for (const Emitter* ancestor : ancestors) {
        chain += " from " + in_quotes(ancestor->name);
        if (ancestor != &emitter) continue;
        return findings.error(path, fmt::format("makes a cycle, {}; one of them must have no parent", chain));
    }
    findings.error(path, fmt::format("nests more than {} deep, which is the limit: {}", deepest_nesting, chain));
}

void check_affects(const Affects& affects, const std::string& path, std::span<const std::string_view> emitters,
                   Findings& findings) {
    if (!affects.names) return;
    if (affects.names->empty()) findings.warn(path, "is empty, so this acts on nothing; leave it out to act on all");
    const auto is_unknown = [&](const std::string& name) {
        return std::ranges::find(emitters, name) == emitters.end();
    };
    for (size_t index = 0; index < affects.names->size() && findings.entries().size() < Report::most_entries; ++index) {
        const std::string& name = (*affects.names)[index];
        if (!is_unknown(name)) continue;
        findings.error(index_path(path, index), no_such_emitter(name, emitters));
    }
}

bool is_zero(const Value& value) {
    const Bounds bounds = value.bounds();
    return bounds.low == Vec3(0.0) && bounds.high == Vec3(0.0);
}

/// Curves never overshoot their neighbouring keys, so it is enough to test the keys and the ends of the interval.
bool flows(const Value& rate, double start, double end) {
    if (!rate.curve) return !is_zero(rate);
    const Spline spline(rate);
    const auto flows_at = [&](double time) { return spline.at(std::clamp(time, start, end)).x > 0; };
    return flows_at(start) || flows_at(end) || std::ranges::any_of(rate.curve->keys, flows_at, &Key::x);
}

bool fires(const Emitter& emitter, double start, double end) {
    start = std::max(start, emitter.start.value_or(start));
    end = std::min(end, emitter.stop.value_or(end));
    if (start > end) return false;
    if (emitter.parent) return emitter.parent->rate ? *emitter.parent->rate > 0 : !is_zero(emitter.parent->count);
    const auto bursts = [&](const Burst& burst) {
        const double repeats = burst.times ? static_cast<double>(*burst.times - 1) : infinity;
        return burst.count > 0 && burst.time <= end && burst.time + (burst.every ? *burst.every * repeats : 0) >= start;
    };
    return emitter.population > 0 || flows(emitter.rate, start, end) || std::ranges::any_of(emitter.bursts, bursts);
}

void check_births(const Emitter& emitter, const std::string& path, double start, double end, Findings& findings) {
    if (!fires(emitter, start, end)) {
        return findings.warn(path, fmt::format("never fires from {} to {} s; give it a rate, or a burst in that time",
                                               number_text(start), number_text(end)));
    }
    for (size_t index = 0; index < emitter.bursts.size(); ++index) {
        if (emitter.bursts[index].time >= start || emitter.bursts[index].every) continue;
        findings.warn(join_path(index_path(path + ".bursts", index), "time"),
                      fmt::format("is before the clock starts at {} s; lengthen the warmup", number_text(start)));
    }
}

/// The path, relative to the emitter, of the field that sets how many particles are born.
const char* source_of_births(const Emitter& emitter) {
    if (emitter.parent) return emitter.parent->rate ? ".parent.rate" : ".parent.count";
    if (emitter.population) return ".population";
    return is_zero(emitter.rate) ? ".bursts" : ".rate";
}

void check_seen(const Look& look, const std::string& path, Findings& findings) {
    if (std::holds_alternative<Unseen>(look.draw)) return;
    if (is_zero(look.size) && !std::holds_alternative<Dot>(look.draw))
        findings.warn(path + ".size", "is always 0, so nothing is seen");
    if (is_zero(look.alpha)) findings.warn(path + ".alpha", "is always 0, so nothing is seen");
}

void check_collides(const Scene& scene, size_t index, Findings& findings) {
    const std::optional<Parent>& parent = scene.emitters[index].emitter.parent;
    if (!parent || parent->on != Occasion::collision) return;
    const auto stops_it = [&](const SceneCollider& entry) { return entry.collider.affects.includes(parent->name); };
    if (std::ranges::any_of(scene.colliders, stops_it)) return;
    findings.warn(index_path("emitters", index) + ".parent.on",
                  fmt::format("never fires, since no collider acts on {}; add one", in_quotes(parent->name)));
}

void check_snow_lands(const Scene& scene, Findings& findings) {
    for (const auto& [emitter, look] : scene.emitters) {
        if (!scene.snow->snow.affects.includes(emitter.name)) continue;
        for (const SceneCollider& entry : scene.colliders) {
            const Response response = entry.collider.response.value_or(emitter.response);
            const bool lands = std::holds_alternative<Kill>(response) || std::holds_alternative<Stick>(response);
            if (lands && entry.collider.affects.includes(emitter.name)) return;
        }
    }
    findings.warn("snow", "never grows, since nothing lands; add a collider, and a `response` of `kill` or `stick`");
}

bool moves_air(const Force& force) {
    return std::holds_alternative<Wind>(force.kind) || std::holds_alternative<Turbulence>(force.kind) ||
           std::holds_alternative<Vortex>(force.kind) || air::air_in(force) != nullptr;
}

void check_felt(const Force& force, const std::string& path, const Scene& scene, Findings& findings) {
    bool has_subjects = false;
    for (const auto& [emitter, look] : scene.emitters) {
        if (!force.affects.includes(emitter.name)) continue;
        if (!is_zero(emitter.drag) || (look.sway && std::holds_alternative<Wind>(force.kind))) return;
        has_subjects = true;
    }
    if (has_subjects)
        findings.warn(
            path, "moves nothing, since particles feel the air only through drag; give an emitter a drag, such as 2");
}

}  // namespace

void check_names(const Scene& scene, Findings& findings) {
    std::vector<std::string_view> names;
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        const std::string& name = scene.emitters[index].emitter.name;
        const std::string path = index_path("emitters", index) + ".name";
        const auto first = std::ranges::find(names, name);
        if (first != names.end() && !name.empty()) {
            findings.error(path, fmt::format("{} is also the name of emitters[{}]; give each its own", in_quotes(name),
                                             first - names.begin()));
        }
        names.push_back(name);
    }
    std::erase(names, "");
    const Setup setup = setup_of(scene);
    for (size_t index = 0; index < scene.emitters.size(); ++index) check_parent(setup, index, names, findings);
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        check_affects(scene.forces[index].affects, index_path("forces", index) + ".affects", names, findings);
    }
    for (size_t index = 0; index < scene.colliders.size(); ++index) {
        check_affects(scene.colliders[index].collider.affects, index_path("colliders", index) + ".affects", names,
                      findings);
    }
    if (scene.snow) {
        check_affects(scene.snow->snow.affects, "snow.affects", names, findings);
        check_snow_lands(scene, findings);
    }
}

void check_limits(const Scene& scene, double end_time, Findings& findings) {
    const Setup setup = setup_of(scene);
    const double steps = (setup.warmup + end_time) * setup.steps_per_second;
    if (steps > most_steps) {
        findings.error("steps_per_second",
                       fmt::format("makes {:.3g} steps in {} s; the limit is {}, so lower it or shorten the run", steps,
                                   number_text(setup.warmup + end_time), number_text(most_steps)));
    }

    std::vector<double> peaks;
    double total = 0;
    for (const Emitter& emitter : setup.emitters) {
        total += peaks.emplace_back(peak_particles(setup, emitter, end_time) * static_cast<double>(emitter.weight()));
    }
    if (total <= most_particles) return;
    const auto heaviest = static_cast<size_t>(std::ranges::max_element(peaks) - peaks.begin());
    findings.error(
        index_path("emitters", heaviest) + source_of_births(setup.emitters[heaviest]),
        fmt::format(
            "brings the scene to {:.3g} particles at once; the limit is {}, so lower the rate, count, life or detail",
            total, number_text(most_particles)));
}

void check_effect(const Scene& scene, double end_time, Findings& findings) {
    if (scene.emitters.empty()) findings.warn("emitters", "there are none, so the scene has no particles");
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        const std::string path = index_path("emitters", index);
        check_births(scene.emitters[index].emitter, path, 0 - scene.warmup, end_time, findings);
        check_collides(scene, index, findings);
        check_seen(scene.emitters[index].look, path, findings);
    }
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        if (moves_air(scene.forces[index]))
            check_felt(scene.forces[index], index_path("forces", index), scene, findings);
    }
}

}  // namespace plume
