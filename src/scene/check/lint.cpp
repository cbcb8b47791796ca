#include "scene/check/lint.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/math/spline.h"
#include "scene/check/volumes.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "scene/text.h"
#include "sim/air/environment.h"

namespace plume {
namespace {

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
