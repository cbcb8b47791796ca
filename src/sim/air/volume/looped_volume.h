#pragma once

#include "geometry/volume/volume.h"
#include "sim/air/air_simulation.h"

namespace plume {

/// The gas of one box of air in a loop. A flow never repeats, so each cycle starts with the run that the last one ended
/// with, and fades from it to the same run a cycle earlier. Both are in the scene at once, with their extinction
/// weighted, so they hide and light each other as one medium.
///
/// The result depends on the time alone, so a checkpoint holds nothing of it.
class LoopedVolume {
public:
    LoopedVolume(const SimulationSetup& setup, size_t force_index);

    /// One volume, or two during the fade.
    std::vector<Volume> volumes_at(double tick);
    uint64_t hash_at(double tick);

private:
    /// One run, which can go back to where it was at the start of the cycle.
    struct Run {
        AirSimulation air;
        int64_t first_step;
        int64_t next_step;
        std::vector<float> first_state;

        Run(const SimulationSetup& setup, size_t force_index, int64_t start);
        /// Steps through `phase`, in steps since the cycle's start. Returns by how much of a step it went past.
        double seek(double phase);
    };

    double phase_of(double tick) const;
    float outgoing_weight(double phase) const;

    int64_t cycle_steps_;
    Run incoming_;
    Run outgoing_;
};

}  // namespace plume
