#pragma once

/// Checks that involve several parts of a scene. The paths of their diagnostics start at the scene's root.

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// Checks that emitter names are unique, that `affects` and `parent` name emitters, and that parents form no cycle.
void check_emitter_names(const Scene& scene, Diagnostics& diagnostics);

/// Checks that the counts of particles, births and steps stay within their limits up to `end_time`.
void check_run_limits(const Scene& scene, double end_time, Diagnostics& diagnostics);

/// Warns of settings that are valid but have no visible effect. Requires a scene with no errors.
void lint_scene(const Scene& scene, double end_time, Diagnostics& diagnostics);

}  // namespace plume
