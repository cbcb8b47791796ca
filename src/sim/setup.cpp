#include "sim/setup.h"

#include <algorithm>

#include "sim/births.h"

namespace plume {

double peak_particles(const Setup& setup, const Emitter& emitter, double end_time) {
    const Clock clock{setup.warmup, setup.steps_per_second};
    const Births births(emitter, emitter.detail_of(setup.detail), clock);
    // The dead are cleared away once a step.
    const double window = emitter.life.bounds().high.x * setup.steps_per_second + 1;
    const double last_tick = clock.tick_of(end_time);
    const double stride = std::max(window / 32, last_tick / 4096);
    // A sample covers every window that ends in the stride before it.
    double peak = 0;
    for (double tick = 0;; tick += stride) {
        const uint64_t born = births.count_by(std::min(tick, last_tick));
        peak = std::max(peak, static_cast<double>(born - births.count_by(std::min(tick - stride, last_tick) - window)));
        if (tick >= last_tick) break;
    }
    // Where the strides are longer than a life, the highest rate gives the better bound.
    double by_rate = emitter.rate.bounds().high.x * window / setup.steps_per_second;
    for (const Burst& burst : emitter.bursts) by_rate += static_cast<double>(burst.count);
    return std::min(peak, std::ceil(by_rate * emitter.detail_of(setup.detail)));
}

}  // namespace plume
