#pragma once

#include <map>
#include <memory>

#include "sim/checkpoint.h"
#include "sim/simulation.h"
#include "sim/simulation_setup.h"

namespace plume::preview {

/// A simulation that can seek backwards, from checkpoints, and take new settings while it runs.
///
/// A run is "live" once it has been changed midway, so that its particles may differ from a render's.
class SeekableSimulation {
public:
    /// Checkpoints are spaced further apart as they fill `max_bytes`.
    explicit SeekableSimulation(size_t max_bytes) : max_bytes_(max_bytes) {}

    /// Switches to new settings but keeps the running particles, which makes the run live. Does nothing if `key` is
    /// that of the current settings.
    void configure(const SimulationSetup& setup, const std::string& key);
    /// Restores the latest exact state at or before `time`. The run is then no longer live.
    void rewind(double time);
    /// Steps towards `time` for about `max_seconds` of wall time, and returns whether it arrived. An earlier time
    /// rewinds first.
    bool advance_to(double time, double max_seconds);
    /// Removes the settled snow, which makes the run live.
    void clear_snow();

    Simulation& simulation() { return *simulation_; }
    double time() const { return setup_.clock().time_of(std::max(tick_, 0.0)); }
    /// Whether the particles may differ from those of a run from the start.
    bool is_live() const { return is_live_; }

    std::vector<double> checkpoint_times() const;
    size_t checkpoint_bytes() const { return checkpoint_bytes_; }

private:
    void restart();
    int64_t first_tick() const;
    int64_t slice_end() const;
    void save_checkpoint_if_due();

    size_t max_bytes_;
    SimulationSetup setup_;
    std::string key_;
    std::unique_ptr<Simulation> simulation_;
    double tick_ = -1;  ///< Below 0 before the first step.
    bool is_live_ = false;
    int64_t slice_steps_ = 1;  ///< Steps between checks of the wall clock; adapts to their cost.

    /// By step. They are kept through a live change, so that undoing it needs no new run.
    std::map<int64_t, Checkpoint> checkpoints_;
    std::string checkpoints_key_;
    size_t checkpoint_bytes_ = 0;
    int64_t checkpoint_interval_ = 1;  ///< In steps.
};

}  // namespace plume::preview
