#pragma once

#include "job/job_options.h"

namespace plume {

struct Scene;

struct SimulateJob : JobOptions {
    double time = 0;               ///< In seconds. May exceed the duration.
    std::filesystem::path output;  ///< A point cache. Empty for none.
};

/// Checks the time and the output, steps to that time and writes the live particles.
/// Throws InputError, MachineError or Interrupted (job/interrupt.h).
void run(const SimulateJob& job, const Scene& scene);

}  // namespace plume
