#pragma once

#include "job/simulate/simulate_job.h"

namespace plume {

/// `simulate --checkpoints`: saves one at the first of `frames`, and then one every `job.every` frames.
void save_checkpoints(const SimulateJob& job, const Scene& scene, FrameRange frames, const JobContext& context);

}  // namespace plume
