#include "job/analysis/visibility.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/math/spline.h"
#include "job/analysis/trial_run.h"
#include "scene/check/volumes.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "sim/air/environment.h"
#include "sim/simulation.h"
#include "stage/view.h"

namespace plume {
namespace {

bool sphere_in_frustum(const View& view, const Vec3& point, double radius) {
    const double depth = view.depth_of(point) + radius;
    const double half_height = 0.5 * view.height_at(depth);
    const double half_width = half_height * view.size.width / view.size.height;
    return depth > 0 && std::abs(glm::dot(point - view.eye, view.down)) <= half_height + radius &&
           std::abs(glm::dot(point - view.eye, view.right)) <= half_width + radius;
}

bool is_drawn(const SceneEmitter& entry) {
    return !std::holds_alternative<Invisible>(entry.look.draw);
}

/// Whether an emitter or a box of simulated air is in view. Air is too slow for a trial run, and may carry
/// particles anywhere in its box.
bool has_source_in_view(const Scene& scene, const View& view, double time) {
    const auto is_emitter_in_view = [&](const SceneEmitter& entry) {
        return !entry.emitter.parent && sphere_in_frustum(view, Spline(entry.emitter.world_path()).at(time), 0);
    };
    const auto is_air_in_view = [&](const Force& force) {
        const Air* air = air::as_air(force);
        return air != nullptr && sphere_in_frustum(view, air->center, 0.5 * glm::length(air->size));
    };
    return std::ranges::any_of(scene.emitters, is_emitter_in_view) || std::ranges::any_of(scene.forces, is_air_in_view);
}

/// The bounds of all drawn particles over all frames. Empty if any comes into view, or if the trial run gives up.
Bounds offscreen_bounds(const Scene& scene) {
    Bounds bounds;
    const auto all_offscreen = [&](const TrialFrame& frame) {
        if (frame.time < 0) return true;
        const View view(scene.camera, scene.output.size, frame.time, scene.world.ground_height());
        bool any_visible = false;
        frame.simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
            const SceneEmitter& entry = scene.emitters[chunk.emitter];
            const Block& block = chunk.batch.block;
            const double radius = entry.look.size.bounds().max.x;
            const bool has_trail = entry.look.history().has_value();
            for (size_t row = 0; is_drawn(entry) && row < block.count; ++row) {
                const double trail_length = has_trail ? chunk.batch.age[row] * glm::length(block.velocity.at(row)) : 0;
                bounds.grow(block.position.at(row));
                any_visible = any_visible || sphere_in_frustum(view, block.position.at(row), radius + trail_length);
            }
        });
        return !any_visible;
    };
    return run_trial(scene, all_offscreen) ? bounds : Bounds{};
}

/// Files come in any unit and with any origin, so a volume is easily lost.
void check_volume_in_view(const Scene& scene, const Bounds& bounds, const RigidMotion& motion, const std::string& path,
                          Diagnostics& diagnostics) {
    constexpr int time_samples = 64;
    if (bounds.empty()) return;
    const AnimatedTransform transform(motion);
    for (int sample = 0; sample <= time_samples; ++sample) {
        const double time = scene.end_time() * sample / time_samples;
        const View view(scene.camera, scene.output.size, time, scene.world.ground_height());
        if (sphere_in_frustum(view, transform.at(time).to_world(bounds.center()), 0.5 * glm::length(bounds.size())))
            return;
    }
    const Vec3 center = transform.at(0).to_world(bounds.center());
    diagnostics.warn(path,
                     fmt::format("is never in view; it is {:.3g} m across and centred on [{:.3g}, {:.3g}, {:.3g}], so "
                                 "move it, or aim the camera's `target` there",
                                 max_component(bounds.size()), center.x, center.y, center.z));
}

void check_volumes_in_view(const Scene& scene, Diagnostics& diagnostics) {
    for (size_t index = 0; index < scene.world.props.size(); ++index) {
        const Prop& prop = scene.world.props[index];
        if (prop.volume() == nullptr) continue;
        check_volume_in_view(scene, prop.volume()->bounds(), prop.motion, index_path("world.props", index),
                             diagnostics);
    }
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        const Air* air = air::as_air(scene.forces[index]);
        if (air == nullptr || !air->volume) continue;
        check_volume_in_view(scene, air::box_of(*air), {}, index_path("forces", index) + ".volume", diagnostics);
    }
}

}  // namespace

void check_visibility(const Scene& scene, Diagnostics& diagnostics) {
    check_volumes_in_view(scene, diagnostics);
    if (std::ranges::none_of(scene.emitters, is_drawn)) {
        if (scene.emitters.empty() || has_volume(scene)) return;
        return diagnostics.warn("emitters", "none is drawn, so the image has no particles");
    }
    for (const double time : {0.0, 0.5 * scene.end_time(), scene.end_time()}) {
        if (has_source_in_view(scene, View(scene.camera, scene.output.size, time, scene.world.ground_height()), time))
            return;
    }
    const Bounds bounds = offscreen_bounds(scene);
    if (bounds.empty()) return;
    const Vec3 center = bounds.center();
    diagnostics.warn("camera",
                     fmt::format("has no particle in view; they are around [{:.3g}, {:.3g}, {:.3g}], so aim its "
                                 "`target` there",
                                 center.x, center.y, center.z));
}

}  // namespace plume
