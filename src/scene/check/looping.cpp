#include "scene/check/looping.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/math/spline.h"
#include "geometry/model/rig.h"
#include "scene/describe.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "scene/text.h"

namespace plume {
namespace {

/// As a fraction of a value: under one level of 8 bits.
constexpr double max_unseen_change = 1.0 / 512;

using ValueVisitor = std::function<void(const ValueSlot& value, const std::string& path)>;

void for_each_value(const Slot& current, const std::string& path, const ValueVisitor& visitor) {
    for_each_leaf(current, path, [&](const Slot& leaf, const std::string& leaf_path) {
        if (const auto* value = std::get_if<ValueSlot>(&leaf.kind)) visitor(*value, leaf_path);
    });
}

/// Whether a curve over time differs at 0 and at `period`. Angles may differ by whole turns.
bool is_discontinuous_at_seam(const ValueSlot& slot, double period) {
    const std::optional<Curve>& curve = slot.value->curve;
    if (!curve || curve->over != CurveInput::time) return false;
    const Spline spline(curve->keys, curve->interpolate);
    Vec3 jump = (spline.at(period) - spline.at(0)) * glm::max(glm::abs(slot.value->min), glm::abs(slot.value->max));
    // With a random scale, a whole turn for one particle is not for another.
    if (slot.limits.unit == angle_limits.unit && slot.value->min == slot.value->max) {
        jump -= 360.0 * glm::round(jump / 360.0);
    }
    return max_component(glm::abs(jump)) > 1e-6;
}

bool is_swayed_by(const SceneEmitter& entry, const Force& force) {
    return entry.look.sway && !std::holds_alternative<Invisible>(entry.look.draw) &&
           std::holds_alternative<Wind>(force.kind) && force.affects.includes(entry.emitter.name);
}

/// A jump at the seam is an error in what is drawn. In forces and emitters it is only a warning, since the
/// particles still move continuously.
void check_periodic_curves(Scene& scene, double period, Diagnostics& diagnostics) {
    const std::string seconds = number_text(period);
    const ValueVisitor report_error = [&](const ValueSlot& value, const std::string& path) {
        if (!is_discontinuous_at_seam(value, period)) return;
        diagnostics.error(
            path, fmt::format("cannot loop, since its ends differ; give it the same value at 0 and {} s", seconds));
    };
    const ValueVisitor report_warning = [&](const ValueSlot& value, const std::string& path) {
        if (path.ends_with(".rate") || path.find(".sources[") != std::string::npos ||
            !is_discontinuous_at_seam(value, period))
            return;
        diagnostics.warn(path,
                         fmt::format("jumps as the loop starts again; give it the same value at 0 and {} s", seconds));
    };
    for_each_value(slot(scene.camera), "camera", report_error);
    for_each_value(slot(scene.world), "world", report_error);
    for_each_value(slot(scene.post), "post", report_error);
    for (size_t index = 0; index < scene.colliders.size(); ++index) {
        for_each_value(slot(scene.colliders[index].collider.motion), index_path("colliders", index) + ".motion",
                       report_error);
    }
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        Look& look = scene.emitters[index].look;
        if (!std::holds_alternative<Invisible>(look.draw))
            for_each_value(slot(look), index_path("emitters", index), report_error);
        for_each_value(slot(scene.emitters[index].emitter), index_path("emitters", index), report_warning);
    }
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        Force& force = scene.forces[index];
        // Sway draws a wind's strength directly.
        const auto is_swayed = [&](const SceneEmitter& entry) { return is_swayed_by(entry, force); };
        for_each_value(slot(force), index_path("forces", index),
                       std::ranges::any_of(scene.emitters, is_swayed) ? report_error : report_warning);
    }

    const std::optional<Orbit>& orbit = scene.camera.orbit;
    if (orbit && std::abs(fit_to_period(std::abs(orbit->period), period) / std::abs(orbit->period) - 1) > 1e-6) {
        diagnostics.error("camera.orbit.period",
                          fmt::format("cannot loop, since the camera ends elsewhere; make it {}", seconds));
    }
}

void check_periodic_models(const Scene& scene, double period, Diagnostics& diagnostics) {
    constexpr double tolerance = 1e-3;
    for (size_t index = 0; index < scene.models.size(); ++index) {
        const Rig rig(scene.models[index]);
        const std::vector<glm::dmat4> first = rig.world_transforms(0);
        const std::vector<glm::dmat4> last = rig.world_transforms(period);
        double jump = 0;
        for (int node = 0; node < std::ssize(first); ++node) {
            for (int column = 0; column < 4; ++column)
                jump = std::max(jump, glm::distance(first[node][column], last[node][column]));
            const std::vector<double> from = rig.morph_weights(node, 0);
            const std::vector<double> to = rig.morph_weights(node, period);
            for (size_t target = 0; target < from.size(); ++target)
                jump = std::max(jump, std::abs(from[target] - to[target]));
        }
        if (jump <= tolerance) continue;
        diagnostics.error(
            index_path("models", index),
            fmt::format("cannot loop, since its poses at 0 and {} s differ; fit the `duration` or its `speed` "
                        "to its animation, and let it `repeat`",
                        number_text(period)));
    }
}

/// Particles born only in the warm-up (plants) are older in each cycle, so their look must not depend on age.
void check_age_independent(SceneEmitter& entry, const std::string& path, const std::vector<Force>& forces,
                           double period, Diagnostics& diagnostics) {
    if (entry.emitter.life.bounds().max.x <= entry.emitter.travel.value_or(infinity).bounds().max.x) return;
    const auto report = [&](const std::string& field) {
        diagnostics.error(
            field, "cannot loop, since it changes with the age of particles that are born only once; make it steady");
    };
    // What plays over a whole life is let through if a cycle is too small a part of it to show.
    const double life_per_cycle = period / entry.emitter.life.bounds().min.x;
    const auto* sprite = std::get_if<Sprite>(&entry.look.draw);
    if (const auto* sheet = sprite != nullptr ? std::get_if<TextureFile>(&sprite->texture) : nullptr) {
        const auto cells = static_cast<double>(sheet->columns * sheet->rows);
        if (cells > 1 && life_per_cycle * sheet->cycles * cells > max_unseen_change)
            report(path + ".draw.texture.cycles");
    }
    for (size_t index = 0; index < forces.size() && life_per_cycle > max_unseen_change; ++index) {
        const std::optional<Curve>& curve = forces[index].strength.curve;
        if (curve && curve->over == CurveInput::life && is_swayed_by(entry, forces[index])) {
            report(index_path("forces", index) + ".strength");
        }
    }
    for_each_value(slot(entry.look), path, [&](const ValueSlot& slot, const std::string& field) {
        const Value& value = *slot.value;
        const bool rotates = (field.ends_with(".spin") || field.ends_with(".tumble")) && value != NumberValue(0);
        const bool varies_along_ribbon =
            field.ends_with(".taper") || field.ends_with(".tint") || field.ends_with(".fade");
        if (rotates || (value.curve && value.curve->over == CurveInput::life && !varies_along_ribbon)) {
            report(field);
        }
    });
}

}  // namespace

void prepare_loop(Scene& scene, const BirthRateProbe& probe, Diagnostics& diagnostics) {
    const double period = scene.output.fps.time_of(scene.frame_count());
    if (period == 0) return diagnostics.error("duration", "is no frame at all, so it cannot loop; lengthen it");
    check_periodic_curves(scene, period, diagnostics);
    check_periodic_models(scene, period, diagnostics);
    std::vector<std::string> changes;
    const LoopPlan& loop =
        scene.loop.emplace(plan_loop(to_simulation_setup(scene), period, diagnostics, changes, probe));
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        SceneEmitter& entry = scene.emitters[index];
        const std::string path = index_path("emitters", index);
        if (loop.warmup_only.contains(entry.emitter.name))
            check_age_independent(entry, path, scene.forces, period, diagnostics);
        if (const auto& sway = entry.look.sway; sway && fit_to_period(sway->period, period) != sway->period) {
            changes.push_back(fmt::format("{}.sway.period from {:g} to {:g}", path, sway->period,
                                          fit_to_period(sway->period, period)));
        }
    }
    if (changes.empty()) return;
    diagnostics.warn("output.loop", fmt::format("a period of {:g} s changes {}", period, fmt::join(changes, "; ")));
}

}  // namespace plume
