#include "scene/in_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/spline.h"
#include "scene/scene.h"
#include "scene/trial.h"
#include "sim/air/setting.h"
#include "sim/simulation.h"
#include "splat/view.h"

namespace plume {
namespace {

bool is_in_view(const View& view, const Vec3& point, double radius) {
    const double depth = view.depth_of(point) + radius;
    const double half_height = 0.5 * view.height_at(depth);
    const double half_width = half_height * view.size.width / view.size.height;
    return depth > 0 && std::abs(glm::dot(point - view.eye, view.down)) <= half_height + radius &&
           std::abs(glm::dot(point - view.eye, view.right)) <= half_width + radius;
}

bool is_drawn(const SceneEmitter& entry) {
    return !std::holds_alternative<Unseen>(entry.look.draw);
}

/// Whether an emitter or a box of simulated air is in view. Air is too slow for a trial run, and may carry
/// particles anywhere in its box.
bool has_source_in_view(const Scene& scene, const View& view, double time) {
    const auto emits = [&](const SceneEmitter& entry) {
        return !entry.emitter.parent && is_in_view(view, Spline(entry.emitter.position).at(time), 0);
    };
    const auto carries = [&](const Force& force) {
        const Air* air = air::air_in(force);
        return air != nullptr && is_in_view(view, air->center, 0.5 * glm::length(air->size));
    };
    return std::ranges::any_of(scene.emitters, emits) || std::ranges::any_of(scene.forces, carries);
}

/// The bounds of all drawn particles over all frames. Empty if any comes into view, or if the trial run gives up.
Bounds unseen_bounds(const Scene& scene) {
    Bounds bounds;
    const auto sees_nothing = [&](const TrialFrame& frame) {
        if (frame.time < 0) return true;
        const View view(scene.camera, scene.output.size, frame.time);
        bool is_seen = false;
        frame.simulation.visit_in_order([&](const Simulation::Part& part) {
            const SceneEmitter& entry = scene.emitters[part.emitter];
            const Block& block = part.batch.block;
            const double radius = entry.look.size.bounds().high.x;
            const bool has_trail = entry.look.history().has_value();
            for (size_t row = 0; is_drawn(entry) && row < block.count; ++row) {
                const double behind = has_trail ? part.batch.age[row] * glm::length(block.velocity.at(row)) : 0;
                bounds.grow(block.position.at(row));
                is_seen = is_seen || is_in_view(view, block.position.at(row), radius + behind);
            }
        });
        return !is_seen;
    };
    return run_trial(scene, sees_nothing) ? bounds : Bounds{};
}

}  // namespace

void check_in_view(const Scene& scene, Findings& findings) {
    if (scene.emitters.empty()) return;
    if (std::ranges::none_of(scene.emitters, is_drawn)) {
        return findings.warn("emitters", "none is drawn, so the image has no particles");
    }
    for (const double time : {0.0, 0.5 * scene.duration, scene.duration}) {
        if (has_source_in_view(scene, View(scene.camera, scene.output.size, time), time)) return;
    }
    const Bounds bounds = unseen_bounds(scene);
    if (bounds.empty()) return;
    const Vec3 middle = bounds.center();
    findings.warn("camera", fmt::format("has no particle in view; they are around [{:.3g}, {:.3g}, {:.3g}], so aim its "
                                        "`target` there",
                                        middle.x, middle.y, middle.z));
}

}  // namespace plume
