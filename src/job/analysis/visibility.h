#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// Warns if no particle ever enters the view frustum. Requires a scene with no errors. It needs a trial run unless
/// an emitter is itself in view.
void check_visibility(const Scene& scene, Diagnostics& diagnostics);

}  // namespace plume
