#pragma once

#include <cstdint>

#include "core/cancel.h"
#include "job/checkpoint_folder.h"
#include "job/progress.h"
#include "sim/clock.h"
#include "sim/simulation.h"

namespace plume {

/// Advances a simulation in chunks of steps, checking for cancellation and reporting progress between them.
class SimulationDriver {
public:
    /// The most memory that checkpoints take, besides the first and the latest.
    static constexpr size_t max_checkpoint_bytes = size_t{512} << 20;

    /// If it `may_rewind`, a time may be earlier than the last.
    explicit SimulationDriver(const SimulationSetup& setup, CancelToken cancel = {}, bool may_rewind = false);

    /// Skips to the folder's latest checkpoint that is not after `time`, if any. Only before the first advance.
    void start_from(const CheckpointFolder& folder, double time);
    /// Stops short if cancelled.
    void advance_to(double time) { advance(time, nullptr); }
    /// The same with progress, for the long first advance through the warm-up.
    void seek(double time, ProgressSink* sink);

    const Simulation& simulation() const { return simulation_; }
    /// Wall time spent stepping.
    double seconds() const { return seconds_; }

private:
    void advance(double time, Progress* progress);
    void rewind(int64_t step);
    /// Whole steps from the start of the warm-up.
    int64_t steps_to(double time) const { return static_cast<int64_t>(clock_.tick_of(time)); }

    Simulation simulation_;
    Clock clock_;
    CancelToken cancel_;
    int64_t step_ = 0;
    double tick_ = 0;
    std::vector<Checkpoint> checkpoints_;  ///< In order of time.
    int64_t chunk_steps_;
    double seconds_ = 0;
};

}  // namespace plume
