#include "job/simulation_driver.h"

#include <algorithm>
#include <cassert>

#include "sim/simulation_setup.h"

namespace plume {
namespace {

// The simulation takes all of a chunk's steps on each block while it is in cache, so a longer chunk is faster.
// The cap bounds the wait when a large burst falls in a chunk that was sized for an empty scene.
constexpr int64_t min_chunk_steps = 32;
constexpr int64_t max_chunk_steps = 256;
constexpr double chunk_seconds = 0.25;

}  // namespace

SimulationDriver::SimulationDriver(const SimulationSetup& setup, CancelToken cancel, bool may_rewind)
    : simulation_(setup), clock_{setup.warmup, setup.steps_per_second}, cancel_(cancel), chunk_steps_(min_chunk_steps) {
    if (!may_rewind) return;
    simulation_.advance_to(clock_.time_of(0));
    checkpoints_.push_back(simulation_.checkpoint());
}

/// Starts from the latest checkpoint, and saves one each time it has halved the way to `step`. Running n steps
/// backwards then takes log n checkpoints and n log n steps (Griewank 1992).
void SimulationDriver::rewind(int64_t step) {
    assert(!checkpoints_.empty());
    while (checkpoints_.back().tick > step) checkpoints_.pop_back();
    simulation_.restore(checkpoints_.back());
    step_ = checkpoints_.back().tick;
    tick_ = static_cast<double>(step_);
    while (step - step_ > 1) {
        const int64_t halfway = (step_ + step + 1) / 2;
        advance(clock_.time_of(static_cast<double>(halfway)), nullptr);
        if (cancel_.is_cancelled()) return;
        size_t bytes = 0;
        for (size_t index = checkpoints_.size(); --index > 0;) {
            bytes += checkpoints_[index].bytes();
            if (bytes > max_checkpoint_bytes) checkpoints_.erase(checkpoints_.begin() + static_cast<ptrdiff_t>(index));
        }
        checkpoints_.push_back(simulation_.checkpoint());
    }
}

void SimulationDriver::start_from(const CheckpointFolder& folder, double time) {
    simulation_.advance_to(clock_.time_of(0));
    Checkpoint checkpoint = simulation_.checkpoint();
    if (!folder.load(steps_to(time), checkpoint)) return;
    simulation_.restore(checkpoint);
    step_ = checkpoint.tick;
    tick_ = static_cast<double>(step_);
    if (!checkpoints_.empty()) checkpoints_ = {std::move(checkpoint)};
}

void SimulationDriver::seek(double time, ProgressSink* sink) {
    Progress progress(sink, "simulating", steps_to(time), "steps");
    advance(time, &progress);
}

void SimulationDriver::advance(double time, Progress* progress) {
    const int64_t last_step = steps_to(time);
    if (clock_.tick_of(time) < tick_) rewind(last_step);
    tick_ = clock_.tick_of(time);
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
