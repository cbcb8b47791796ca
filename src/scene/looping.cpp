#include "scene/looping.h"

#include <fmt/format.h>

#include "core/spline.h"
#include "scene/path.h"
#include "scene/scene.h"
#include "scene/text.h"

namespace plume {
namespace {

using ValueVisitor = std::function<void(const ValueSlot& value, const std::string& path)>;

void visit_values(const Slot& place, const std::string& path, const ValueVisitor& visitor) {
    if (const auto* value = std::get_if<ValueSlot>(&place.kind)) {
        visitor(*value, path);
    } else if (const auto* object = std::get_if<ObjectSlot>(&place.kind)) {
        for (const Field& field : object->fields()) visit_values(field.slot, join_path(path, field.name), visitor);
    } else if (const auto* list = std::get_if<ListSlot>(&place.kind)) {
        for (size_t index = 0; index < list->size(); ++index)
            visit_values(list->item(index), index_path(path, index), visitor);
    } else if (const auto* optional = std::get_if<OptionalSlot>(&place.kind);
               optional != nullptr && optional->present()) {
        visit_values(optional->engage(), path, visitor);
    } else if (const auto* either = std::get_if<EitherSlot>(&place.kind)) {
        visit_values(either->is_object() ? either->object() : either->plain(), path, visitor);
    }
}

/// Whether a curve over time differs at 0 and at `period`. Angles may differ by whole turns.
bool ends_elsewhere(const ValueSlot& slot, double period) {
    const std::optional<Curve>& curve = slot.value->curve;
    if (!curve || curve->over != Over::time) return false;
    const Spline spline(curve->keys, curve->interpolate);
    Vec3 gap = (spline.at(period) - spline.at(0)) * slot.value->max;
    if (slot.limits.unit == angle_limits.unit) gap -= 360.0 * glm::round(gap / 360.0);
    return largest(glm::abs(gap)) > 1e-6;
}

/// A jump at the seam is an error in what is drawn. In forces and emitters it is only a warning, since the
/// particles still move continuously.
void check_curves(Scene& scene, double period, Findings& findings) {
    const std::string seconds = number_text(period);
    const ValueVisitor refuse = [&](const ValueSlot& value, const std::string& path) {
        if (!ends_elsewhere(value, period)) return;
        findings.error(
            path, fmt::format("cannot loop, since its ends differ; give it the same value at 0 and {} s", seconds));
    };
    const ValueVisitor warn = [&](const ValueSlot& value, const std::string& path) {
        if (path.ends_with(".rate") || path.find(".sources[") != std::string::npos || !ends_elsewhere(value, period))
            return;
        findings.warn(path,
                      fmt::format("jumps as the loop starts again; give it the same value at 0 and {} s", seconds));
    };
    visit_values(slot(scene.camera), "camera", refuse);
    visit_values(slot(scene.world), "world", refuse);
    for (size_t index = 0; index < scene.colliders.size(); ++index) {
        visit_values(slot(scene.colliders[index].collider.motion), index_path("colliders", index) + ".motion", refuse);
    }
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        Look& look = scene.emitters[index].look;
        if (!std::holds_alternative<Unseen>(look.draw)) visit_values(slot(look), index_path("emitters", index), refuse);
        visit_values(slot(scene.emitters[index].emitter), index_path("emitters", index), warn);
    }
    visit_values(list_slot(scene.forces, 0, most_list_items), "forces", warn);

    const std::optional<Orbit>& orbit = scene.camera.orbit;
    if (orbit && std::abs(fitted(std::abs(orbit->period), period) / std::abs(orbit->period) - 1) > 1e-6) {
        findings.error("camera.orbit.period",
                       fmt::format("cannot loop, since the camera ends elsewhere; make it {}", seconds));
    }
}

/// Particles born only in the warm-up (plants) are older in each cycle, so their look must not depend on age.
void check_ageless(SceneEmitter& entry, const std::string& path, Findings& findings) {
    if (entry.emitter.life.bounds().high.x <= entry.emitter.travel.value_or(infinity).bounds().high.x) return;
    visit_values(slot(entry.look), path, [&](const ValueSlot& slot, const std::string& field) {
        const Value& value = *slot.value;
        const bool turns = (field.ends_with(".spin") || field.ends_with(".tumble")) && value != NumberValue(0);
        const bool runs_along = field.ends_with(".taper") || field.ends_with(".tint") || field.ends_with(".fade");
        if (turns || (value.curve && value.curve->over == Over::life && !runs_along)) {
            findings.error(
                field,
                "cannot loop, since it changes with the age of particles that are born only once; make it steady");
        }
    });
}

}  // namespace

void plan_looping(Scene& scene, Findings& findings) {
    const double period = scene.output.fps.time_of(scene.frame_count());
    if (period == 0) return findings.error("duration", "is no frame at all, so it cannot loop; lengthen it");
    check_curves(scene, period, findings);
    std::vector<std::string> changes;
    const Loop& loop = scene.loop.emplace(plan_loop(setup_of(scene), period, findings, changes));
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        SceneEmitter& entry = scene.emitters[index];
        const std::string path = index_path("emitters", index);
        if (loop.prologue.contains(entry.emitter.name)) check_ageless(entry, path, findings);
        if (const auto& sway = entry.look.sway; sway && fitted(sway->period, period) != sway->period) {
            changes.push_back(
                fmt::format("{}.sway.period from {:g} to {:g}", path, sway->period, fitted(sway->period, period)));
        }
    }
    if (changes.empty()) return;
    findings.warn("output.loop", fmt::format("a period of {:g} s changes {}", period, fmt::join(changes, "; ")));
}

}  // namespace plume
