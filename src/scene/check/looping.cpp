#include "scene/check/looping.h"

#include <fmt/format.h>

#include "core/math/spline.h"
#include "scene/describe.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "scene/text.h"

namespace plume {
namespace {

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
    Vec3 jump = (spline.at(period) - spline.at(0)) * slot.value->max;
    if (slot.limits.unit == angle_limits.unit) jump -= 360.0 * glm::round(jump / 360.0);
    return max_component(glm::abs(jump)) > 1e-6;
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
    for_each_value(list_slot(scene.forces, 0, max_list_items), "forces", report_warning);

    const std::optional<Orbit>& orbit = scene.camera.orbit;
    if (orbit && std::abs(fit_to_period(std::abs(orbit->period), period) / std::abs(orbit->period) - 1) > 1e-6) {
        diagnostics.error("camera.orbit.period",
                          fmt::format("cannot loop, since the camera ends elsewhere; make it {}", seconds));
    }
}

/// Particles born only in the warm-up (plants) are older in each cycle, so their look must not depend on age.
void check_age_independent(SceneEmitter& entry, const std::string& path, Diagnostics& diagnostics) {
    if (entry.emitter.life.bounds().max.x <= entry.emitter.travel.value_or(infinity).bounds().max.x) return;
    for_each_value(slot(entry.look), path, [&](const ValueSlot& slot, const std::string& field) {
        const Value& value = *slot.value;
        const bool rotates = (field.ends_with(".spin") || field.ends_with(".tumble")) && value != NumberValue(0);
        const bool varies_along_ribbon =
            field.ends_with(".taper") || field.ends_with(".tint") || field.ends_with(".fade");
        if (rotates || (value.curve && value.curve->over == CurveInput::life && !varies_along_ribbon)) {
            diagnostics.error(
                field,
                "cannot loop, since it changes with the age of particles that are born only once; make it steady");
        }
    });
}

}  // namespace

void prepare_loop(Scene& scene, const BirthRateProbe& probe, Diagnostics& diagnostics) {
    const double period = scene.output.fps.time_of(scene.frame_count());
    if (period == 0) return diagnostics.error("duration", "is no frame at all, so it cannot loop; lengthen it");
    check_periodic_curves(scene, period, diagnostics);
    std::vector<std::string> changes;
    const LoopPlan& loop =
        scene.loop.emplace(plan_loop(to_simulation_settings(scene), period, diagnostics, changes, probe));
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        SceneEmitter& entry = scene.emitters[index];
        const std::string path = index_path("emitters", index);
        if (loop.warmup_only.contains(entry.emitter.name)) check_age_independent(entry, path, diagnostics);
        if (const auto& sway = entry.look.sway; sway && fit_to_period(sway->period, period) != sway->period) {
            changes.push_back(fmt::format("{}.sway.period from {:g} to {:g}", path, sway->period,
                                          fit_to_period(sway->period, period)));
        }
    }
    if (changes.empty()) return;
    diagnostics.warn("output.loop", fmt::format("a period of {:g} s changes {}", period, fmt::join(changes, "; ")));
}

}  // namespace plume
