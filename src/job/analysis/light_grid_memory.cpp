#include "job/analysis/light_grid_memory.h"

#include <algorithm>
#include <cmath>

#include "job/analysis/trial_run.h"
#include "scene/scene.h"
#include "sim/air/environment.h"
#include "sim/simulation.h"
#include "stage/view.h"

namespace plume {
namespace {

constexpr double bytes_per_voxel = 70;
/// Volumes are in cubes of the view's height at the smoke. A grid that would be larger than this gets coarser.
constexpr double max_volume = 6;
constexpr double typical_volume = 0.5;

/// The largest volume of the shadowed particles' bounds in any frame.
double smoke_volume(const Scene& scene) {
    double peak = 0;
    const auto measure = [&](const TrialFrame& frame) {
        if (frame.time < 0) return true;
        Bounds bounds;
        frame.simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
            const Look& look = scene.emitters[chunk.emitter].look;
            if (!casts_shadows(scene, look)) return;
            const Block& block = chunk.batch.block;
            for (size_t row = 0; row < block.count; ++row) bounds.grow(block.position.at(row));
        });
        if (bounds.empty()) return true;
        const View view(scene.camera, scene.output.size, frame.time);
        const double height = view.height_at(std::max(view.depth_of(bounds.center()), 0.5 * view.target_depth));
        const Vec3 size = glm::min(bounds.size() / height + 0.06, 2.0);  // with the grid's margin, and within sight
        peak = std::max(peak, size.x * size.y * size.z);
        return true;
    };
    // A trial leaves out simulated air, and so cannot tell where that takes the smoke.
    if (std::ranges::any_of(scene.forces, air::as_air) || !run_trial(scene, measure)) return typical_volume;
    return std::min(peak, max_volume);
}

}  // namespace

bool casts_shadows(const Scene& scene, const Look& look) {
    if (std::holds_alternative<Invisible>(look.draw)) return false;
    const bool has_six_way = std::ranges::count(scene.output.passes, FlipbookAov::six_way) > 0;
    return look.material().has_shadows() || (has_six_way && look.material().blend != BlendMode::add);
}

double light_grid_bytes(const Scene& scene) {
    const auto has_shadows = [&](const SceneEmitter& entry) { return casts_shadows(scene, entry.look); };
    if (std::ranges::none_of(scene.emitters, has_shadows)) return 0;
    const double bytes_per_volume = bytes_per_voxel * std::pow(scene.world.lights.smoke.resolution, 3);
    constexpr double negligible_bytes = 10e6;
    return bytes_per_volume * (bytes_per_volume < negligible_bytes ? typical_volume : smoke_volume(scene));
}

}  // namespace plume
