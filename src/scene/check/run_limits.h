#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// Checks that the counts of particles, births and steps stay within their limits up to `end_time`.
void check_run_limits(const Scene& scene, double end_time, Diagnostics& diagnostics);

}  // namespace plume
