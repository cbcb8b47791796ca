#pragma once

#include <cstdint>

#include "sim/clock.h"
#include "sim/simulation.h"

namespace plume {

class Progress;

/// Advances a simulation in chunks of steps, checking for cancellation and reporting progress between them.
class SimulationDriver {
public:
    explicit SimulationDriver(const SimulationSetup& setup);

    /// Stops short if a signal comes (job/interrupt.h).
    void advance_to(double time) { advance(time, nullptr); }
    /// The same with progress, for the long first advance through the warm-up.
    void seek(double time, bool quiet);

    const Simulation& simulation() const { return simulation_; }
    /// Wall time spent stepping.
    double seconds() const { return seconds_; }

private:
    void advance(double time, Progress* progress);
    /// Whole steps from the start of the warm-up.
    int64_t steps_to(double time) const { return static_cast<int64_t>(clock_.tick_of(time)); }

    Simulation simulation_;
    Clock clock_;
    int64_t step_ = 0;
    int64_t chunk_steps_;
    double seconds_ = 0;
};

}  // namespace plume
