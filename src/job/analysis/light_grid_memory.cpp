#include "job/analysis/light_grid_memory.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "job/analysis/trial_run.h"
#include "job/appearances.h"
#include "scene/scene.h"
#include "sim/air/environment.h"
#include "sim/simulation.h"
#include "splat/light/density_grid.h"
#include "stage/view.h"

namespace plume {
namespace {

constexpr double bytes_per_voxel = 60;
/// In cubes of the view's height, where a trial cannot tell.
constexpr double typical_smoke_volume = 0.5;
/// Of a sprite's square, averaged over the built-in textures.
constexpr double typical_coverage = 0.3;

/// Lays out the renderer's grids around a trial's particles.
void fit_grids(const Scene& scene, const TrialFrame& frame, std::span<const Appearance> appearances,
               DensityGrid& grid) {
    size_t chunks = 0;
    frame.simulation.visit_in_order([&](const Simulation::Chunk& /*chunk*/) { ++chunks; });
    grid.begin(chunks, chunks * block_capacity);
    size_t index = 0;
    Appearance::Attributes attributes;
    frame.simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
        if (!casts_shadows(scene, scene.emitters[chunk.emitter].look)) return;
        appearances[chunk.emitter].evaluate_coverage(chunk.batch, attributes);
        Column coverage;
        coverage.fill(static_cast<float>(typical_coverage * frame.weights[chunk.emitter]));
        multiply(coverage, attributes.alpha, chunk.batch.count());
        grid.add(index, index * block_capacity, chunk.batch.block.position, chunk.batch.count(), attributes.size,
                 coverage);
        ++index;
    });
    const View first_view(scene.camera, scene.output.size, 0);
    grid.fit(View(scene.camera, scene.output.size, frame.time), first_view.height_at(first_view.target_depth),
             static_cast<double>(scene.world.lights.smoke.resolution));
}

/// Each cascade keeps the memory of its largest grid. Nothing if the trial gives up.
std::optional<double> peak_voxels(const Scene& scene) {
    const std::vector<Appearance> appearances = appearances_of(scene);
    DensityGrid grid;
    std::array<size_t, CascadeLayout::count> peaks{};
    const auto measure = [&](const TrialFrame& frame) {
        if (frame.time < 0) return true;
        fit_grids(scene, frame, appearances, grid);
        for (const int index : grid.occupied())
            peaks[index] = std::max(peaks[index], grid.cascade(index).grid.point_count());
        return true;
    };
    if (!run_trial(scene, measure)) return {};
    return std::accumulate(peaks.begin(), peaks.end(), 0.0);
}

}  // namespace

bool casts_shadows(const Scene& scene, const Look& look) {
    if (std::holds_alternative<Invisible>(look.draw)) return false;
    const bool has_six_way = std::ranges::count(scene.output.passes, Pass::six_way) > 0;
    return look.material().has_shadows() || (has_six_way && look.material().blend != BlendMode::add);
}

double light_grid_bytes(const Scene& scene) {
    const auto has_shadows = [&](const SceneEmitter& entry) { return casts_shadows(scene, entry.look); };
    if (std::ranges::none_of(scene.emitters, has_shadows)) return 0;
    const double typical = typical_smoke_volume * std::pow(scene.world.lights.smoke.resolution, 3);
    const double voxels = peak_voxels(scene).value_or(typical);
    // A trial leaves out simulated air, which would spread the smoke.
    return bytes_per_voxel * (std::ranges::any_of(scene.forces, air::as_air) ? std::max(voxels, typical) : voxels);
}

}  // namespace plume
