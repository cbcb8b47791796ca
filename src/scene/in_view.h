#pragma once

#include "core/findings.h"

namespace plume {

struct Scene;

/// Warns if no particle ever enters the view frustum. Requires a scene with no errors. It needs a trial run unless
/// an emitter is itself in view.
void check_in_view(const Scene& scene, Findings& findings);

}  // namespace plume
