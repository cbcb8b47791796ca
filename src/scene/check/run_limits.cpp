#include "scene/check/run_limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "scene/text.h"

namespace plume {
namespace {

/// The path, relative to the emitter, of the field that sets how many particles are born.
const char* birth_count_field(const Emitter& emitter) {
    if (emitter.parent) return emitter.parent->rate ? ".parent.rate" : ".parent.count";
    if (emitter.population) return ".population";
    return emitter.rate.bounds().max.x > 0 ? ".rate" : ".bursts";
}

void check_total_births(const SimulationSetup& settings, double end_time, Diagnostics& diagnostics) {
    for (size_t index = 0; index < settings.emitters.size(); ++index) {
        const Emitter& emitter = settings.emitters[index];
        const double births = total_births(settings, emitter, end_time);
        if (births <= max_ids) continue;
        diagnostics.error(
            index_path("emitters", index) + birth_count_field(emitter),
            fmt::format("makes {:.3g} births in {} s; the limit for one emitter is {:.3g}, so lower it or "
                        "the detail, or shorten the run",
                        births, number_text(settings.warmup + end_time), max_ids));
    }
}

}  // namespace

void check_run_limits(const Scene& scene, double end_time, Diagnostics& diagnostics) {
    const SimulationSetup settings = to_simulation_setup(scene);
    const double steps = (settings.warmup + end_time) * settings.steps_per_second;
    if (steps > max_steps) {
        diagnostics.error("steps_per_second",
                          fmt::format("makes {:.3g} steps in {} s; the limit is {}, so lower it or shorten the run",
                                      steps, number_text(settings.warmup + end_time), number_text(max_steps)));
    }

    std::vector<double> peaks;
    double total = 0;
    for (const Emitter& emitter : settings.emitters) {
        total += peaks.emplace_back(peak_particles(settings, emitter, end_time) *
                                    static_cast<double>(settings.particle_cost(emitter)));
    }
    if (total <= max_particles) return check_total_births(settings, end_time, diagnostics);
    const auto largest_index = static_cast<size_t>(std::ranges::max_element(peaks) - peaks.begin());
    diagnostics.error(
        index_path("emitters", largest_index) + birth_count_field(settings.emitters[largest_index]),
        fmt::format(
            "brings the scene to {:.3g} particles at once; the limit is {}, so lower the rate, count, life or detail",
            total, number_text(max_particles)));
}

}  // namespace plume
