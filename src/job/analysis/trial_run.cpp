#include "job/analysis/trial_run.h"

#include <algorithm>
#include <numeric>

#include "core/errors.h"
#include "scene/check/face_counts.h"
#include "scene/scene.h"
#include "sim/air/environment.h"
#include "sim/simulation.h"

namespace plume {
namespace {

constexpr double target_trial_particles = 5000;
constexpr double min_reduced_particles = 50;
constexpr double max_trial_particles = 100'000;
constexpr double max_trial_steps = 4000;
constexpr double max_trial_faces = 200'000;

/// Each emitter's peak particle count, as if each parent collided once.
std::vector<double> approximate_peaks(SimulationSetup settings, double end_time) {
    for (Emitter& emitter : settings.emitters) {
        if (emitter.parent && emitter.parent->on == SpawnTrigger::collision) emitter.parent->on = SpawnTrigger::path;
    }
    std::vector<double> peaks;
    peaks.reserve(settings.emitters.size());
    for (const Emitter& emitter : settings.emitters) peaks.push_back(peak_particles(settings, emitter, end_time));
    return peaks;
}

double sum_of(const std::vector<double>& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

}  // namespace

bool run_trial(const Scene& scene, const std::function<bool(const TrialFrame&)>& on_frame) {
    SimulationSetup settings = to_simulation_setup(scene);
    const FrameRate fps = scene.output.fps;
    const double steps = (settings.warmup + scene.end_time()) * std::max(settings.steps_per_second, fps.per_second());
    if (steps > max_trial_steps || count_faces(scene).collision > max_trial_faces) return false;
    // The air is left out for its cost, and these emitters are nothing without it.
    if (std::ranges::any_of(settings.emitters, [](const Emitter& emitter) { return emitter.in_flame.has_value(); }))
        return false;
    std::erase_if(settings.forces, air::as_air);
    settings.snow.reset();

    const std::vector<double> peaks = approximate_peaks(settings, scene.end_time());
    const double fraction = target_trial_particles / std::max(sum_of(peaks), target_trial_particles);
    const double detail = std::exchange(settings.detail, settings.detail * fraction);
    std::vector<double> weights;
    for (Emitter& emitter : settings.emitters) {
        const double full_detail = emitter.effective_detail(detail);
        emitter.follow_detail = fraction * peaks[weights.size()] * detail / full_detail >= min_reduced_particles;
        weights.push_back(full_detail / emitter.effective_detail(settings.detail));
    }
    if (sum_of(approximate_peaks(settings, scene.end_time())) > max_trial_particles) return false;

    Simulation simulation(settings);
    simulation.set_particle_limit(max_trial_particles);
    for (int64_t frame = -fps.frames_in(settings.warmup); frame < fps.frames_in(scene.end_time()); ++frame) {
        try {
            simulation.advance_to(fps.time_of(frame));
        } catch (const InputError&) {
            return false;  // past the limit
        }
        if (static_cast<double>(simulation.row_capacity()) > max_trial_particles) return false;
        if (!on_frame({simulation, fps.time_of(frame), weights})) return false;
    }
    return true;
}

}  // namespace plume
