#include "job/analysis/analyzed_load.h"

#include <algorithm>

#include "sim/simulation.h"

namespace plume {
namespace {

/// Simulates a small population of the emitter alone, and counts its births once they are steady.
double measure_birth_rate(SimulationSetup setup, Emitter emitter) {
    constexpr int64_t sample_size = 2000;
    constexpr double max_trial_life = 30;
    const auto population = static_cast<double>(emitter.population.value_or(0));
    const double life = std::min(emitter.life.bounds().max.x, max_trial_life);
    emitter.population = sample_size;
    emitter.fill_time = life;
    emitter.start = emitter.stop = std::nullopt;
    setup.emitters = {emitter};
    setup.detail = 1;
    setup.warmup = 0;
    Simulation simulation(setup);
    const auto born_by = [&](double time) {
        simulation.advance_to(time);
        uint32_t latest = 0;
        simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
            if (chunk.batch.count() > 0) latest = chunk.batch.block.ids[chunk.batch.count() - 1];
        });
        return static_cast<double>(latest);
    };
    const double born_when_steady = born_by(2 * life);
    return (born_by(4 * life) - born_when_steady) / (2 * life) * population / sample_size;
}

}  // namespace

LoadedScene load_and_analyze(const SceneSource& source, LoadOptions options) {
    options.birth_rate_probe = measure_birth_rate;
    return load_scene(source, options);
}

}  // namespace plume
