#pragma once

#include "job/simulate/simulate_job.h"

namespace plume {

/// `simulate --checkpoints`: one at the first of the frames, and then at every so many.
void save_checkpoints(const SimulateJob& job, const Scene& scene, FrameRange frames, const JobContext& context);

}  // namespace plume
