#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// Warns of settings that are valid but have no visible effect. Requires a scene with no errors.
void lint_scene(const Scene& scene, double end_time, Diagnostics& diagnostics);

}  // namespace plume
