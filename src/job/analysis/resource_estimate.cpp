#include "job/analysis/resource_estimate.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "core/memory.h"
#include "job/analysis/trial_run.h"
#include "scene/check/face_counts.h"
#include "scene/scene.h"
#include "sim/air/check.h"
#include "sim/air/limits.h"
#include "sim/simulation.h"

namespace plume {
namespace {

// Measured as the peak resident size on llvmpipe, where OpenGL's buffers are in main memory too.
constexpr double base_bytes = 37e6;
constexpr double opengl_bytes = 90e6;
constexpr double bytes_per_pixel = 46;
constexpr double gbuffer_bytes_per_pixel = 235;
constexpr double world_bytes = 90e6;
constexpr double bytes_per_light_voxel = 130;
constexpr double bytes_per_collision_face = 800;
constexpr double bytes_per_drawn_face = 600;
constexpr double bytes_per_splat = 108;
constexpr double bytes_per_density_sample = 20;
/// Allows for particle blocks that are not quite full.
constexpr double block_overhead = 1.1;

double bytes_per_particle(const SimulationSetup& settings, const Emitter& emitter, const Look& look,
                          Workload workload) {
    const double simulated = block_overhead * static_cast<double>(block_bytes(settings, emitter)) / block_capacity;
    if (workload == Workload::simulate || std::holds_alternative<Invisible>(look.draw)) return simulated;
    const double drawn = bytes_per_splat + (look.material().has_shadows() ? bytes_per_density_sample : 0);
    return simulated + drawn * static_cast<double>(settings.particle_cost(emitter));
}

double bytes_without_particles(const Scene& scene, const SimulationSetup& settings, Workload workload) {
    double bytes = base_bytes + air_cell_count(settings) * air::bytes_per_cell;
    const FaceCounts faces = count_faces(scene);
    bytes += faces.collision * bytes_per_collision_face;
    if (workload == Workload::simulate) return bytes;
    bytes += faces.drawn * bytes_per_drawn_face;
    const auto pixels = static_cast<double>(scene.output.size.width) * scene.output.size.height;
    bytes += opengl_bytes + pixels * bytes_per_pixel;
    if (std::ranges::any_of(scene.emitters,
                            [](const SceneEmitter& entry) { return entry.look.material().has_shadows(); })) {
        bytes += bytes_per_light_voxel * std::pow(scene.world.lights.smoke.resolution, 3);
    }
    return bytes + (to_render_scene(scene).has_world() ? world_bytes + pixels * gbuffer_bytes_per_pixel : 0);
}

/// Whether the emitter's particle count follows from its settings, without simulating.
bool has_analytic_count(const SimulationSetup& settings, const Emitter& emitter) {
    return emitter.population || (!emitter.parent && !emitter.flicker && !settings.may_kill(emitter));
}

ResourceEstimate estimate_for_counts(const Scene& scene, const SimulationSetup& settings, Workload workload,
                                     const std::function<double(size_t)>& count_of) {
    ResourceEstimate sum;
    for (size_t index = 0; index < settings.emitters.size(); ++index) {
        const double count = count_of(index);
        sum.particles += count;
        sum.bytes +=
            count * bytes_per_particle(settings, settings.emitters[index], scene.emitters[index].look, workload);
    }
    return sum;
}

/// Rounded to two significant digits, with thousands separators.
std::string rounded_count_text(double count) {
    const double unit = std::pow(10.0, std::max(std::floor(std::log10(std::max(count, 1.0))) - 1, 0.0));
    const std::string digits = fmt::format("{:.0f}", std::round(count / unit) * unit);
    std::string text;
    for (size_t index = 0; index < digits.size(); ++index) {
        if (index > 0 && (digits.size() - index) % 3 == 0) text += ',';
        text += digits[index];
    }
    return text;
}

}  // namespace

std::string ResourceEstimate::text() const {
    return fmt::format("about {} particle{} at once{}, and {} to render", rounded_count_text(particles),
                       std::round(particles) == 1 ? "" : "s",
                       ignores_collisions ? " if no collider kills or spawns any" : "", format_bytes(bytes));
}

ResourceEstimate estimate_resources(const Scene& scene) {
    const SimulationSetup settings = to_simulation_settings(scene);
    ResourceEstimate peak;
    const auto update_peak = [&](const TrialFrame& frame) {
        const ResourceEstimate now = estimate_for_counts(scene, settings, Workload::render, [&](size_t emitter) {
            return static_cast<double>(frame.simulation.range_of(emitter).rows) * frame.weights[emitter];
        });
        peak = {std::max(peak.particles, now.particles), std::max(peak.bytes, now.bytes)};
        return true;
    };
    const bool is_analytic = std::ranges::all_of(
        settings.emitters, [&](const Emitter& emitter) { return has_analytic_count(settings, emitter); });
    if (is_analytic || !run_trial(scene, update_peak)) {
        peak = estimate_for_counts(scene, settings, Workload::render, [&](size_t emitter) {
            return expected_particles(settings, settings.emitters[emitter], scene.duration);
        });
        peak.ignores_collisions = !is_analytic && !settings.colliders.empty();
    }
    peak.bytes += bytes_without_particles(scene, settings, Workload::render);
    return peak;
}

void require_enough_memory(const Scene& scene, double end_time, Workload workload, double available_bytes) {
    const SimulationSetup settings = to_simulation_settings(scene);
    const ResourceEstimate lower_bound = estimate_for_counts(scene, settings, workload, [&](size_t index) {
        const Emitter& emitter = settings.emitters[index];
        return has_analytic_count(settings, emitter) ? expected_particles(settings, emitter, end_time) : 0;
    });
    const double bytes = lower_bound.bytes + bytes_without_particles(scene, settings, workload);
    // Emitters may peak at different times, so a borderline case is left to the check at each large allocation.
    constexpr double safety_factor = 0.9;
    if (safety_factor * (bytes - base_bytes) <= available_bytes) return;
    throw MachineError(fmt::format("out of memory: the scene needs about {} and {} is free; lower --detail{}",
                                   format_bytes(bytes), format_bytes(available_bytes),
                                   workload == Workload::render ? " or --size" : ""));
}

}  // namespace plume
