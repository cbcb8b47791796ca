#pragma once

#include "job/frame_selection.h"
#include "job/job_context.h"
#include "job/job_options.h"

namespace plume {

struct Scene;

struct SimulateJob : JobOptions {
    std::optional<double> time;            ///< In seconds. May exceed the duration. A sequence ends there.
    std::filesystem::path output;          ///< A point cache, or the pattern of one for each frame. Empty for none.
    std::optional<FrameSelection> frames;  ///< In place of a time.
    std::filesystem::path checkpoints;     ///< A folder to save checkpoints in, in place of an output.
    std::optional<int64_t> every;          ///< The frames between them.

    bool has_output() const { return !output.empty() && output != "null"; }
    /// The scene's time at a frame of a sequence. One that ends at `time` ignores the scene's `retime`.
    double time_of(int64_t frame, const Scene& scene) const;
};

/// Checks the time and the output, steps to that time or to each frame, and writes the live particles.
/// Throws InputError, MachineError or Cancelled.
void run(const SimulateJob& job, const Scene& scene, const JobContext& context = {});

}  // namespace plume
