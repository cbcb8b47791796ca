#include "job/playhead.h"

#include <algorithm>

#include "job/interrupt.h"
#include "job/progress.h"
#include "sim/setup.h"

namespace plume {
namespace {

// The simulation takes all of a chunk's steps on each block while it is in cache, so a longer chunk is faster.
// The cap bounds the wait when a large burst falls in a chunk that was sized for an empty scene.
constexpr int64_t shortest_slice = 32;
constexpr int64_t longest_slice = 256;
constexpr double slice_seconds = 0.25;

}  // namespace

Playhead::Playhead(const Setup& setup)
    : simulation_(setup), clock_{setup.warmup, setup.steps_per_second}, slice_(shortest_slice) {}

void Playhead::seek(double time, bool quiet) {
    Progress progress("Simulating", steps_to(time), "steps", quiet);
    advance(time, &progress);
}

void Playhead::advance(double time, Progress* progress) {
    const int64_t last_step = steps_to(time);
    for (bool arrived = false; !arrived && InterruptWatch::signal() == 0;) {
        const int64_t steps = std::min(slice_, last_step - step_);
        step_ += steps;
        arrived = step_ == last_step;

        const Stopwatch stopwatch;
        simulation_.advance_to(arrived ? time : clock_.time_of(static_cast<double>(step_)));
        const double taken = stopwatch.seconds();
        seconds_ += taken;

        if (steps == slice_) {
            const double fitting = static_cast<double>(steps) * slice_seconds / taken;
            slice_ = static_cast<int64_t>(std::clamp<double>(fitting, shortest_slice, longest_slice));
        }
        if (progress != nullptr) progress->show(step_);
    }
}

}  // namespace plume
