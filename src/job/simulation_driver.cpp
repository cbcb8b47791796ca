#include "job/simulation_driver.h"

#include <algorithm>

#include "sim/simulation_setup.h"

namespace plume {
namespace {

// The simulation takes all of a chunk's steps on each block while it is in cache, so a longer chunk is faster.
// The cap bounds the wait when a large burst falls in a chunk that was sized for an empty scene.
constexpr int64_t min_chunk_steps = 32;
constexpr int64_t max_chunk_steps = 256;
constexpr double chunk_seconds = 0.25;

}  // namespace

SimulationDriver::SimulationDriver(const SimulationSetup& setup, CancelToken cancel)
    : simulation_(setup),
      clock_{setup.warmup, setup.steps_per_second},
      cancel_(cancel),
      chunk_steps_(min_chunk_steps) {}

void SimulationDriver::seek(double time, ProgressSink* sink) {
    Progress progress(sink, "simulating", steps_to(time), "steps");
    advance(time, &progress);
}

void SimulationDriver::advance(double time, Progress* progress) {
    const int64_t last_step = steps_to(time);
    for (bool arrived = false; !arrived && !cancel_.is_cancelled();) {
        const int64_t steps = std::min(chunk_steps_, last_step - step_);
        step_ += steps;
        arrived = step_ == last_step;

        const Stopwatch stopwatch;
        simulation_.advance_to(arrived ? time : clock_.time_of(static_cast<double>(step_)));
        const double taken = stopwatch.seconds();
        seconds_ += taken;

        if (steps == chunk_steps_) {
            const double fitting = static_cast<double>(steps) * chunk_seconds / taken;
            chunk_steps_ = static_cast<int64_t>(std::clamp<double>(fitting, min_chunk_steps, max_chunk_steps));
        }
        if (progress != nullptr) progress->set_done(step_);
    }
}

}  // namespace plume
