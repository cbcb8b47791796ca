#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// Checks that emitter names are unique, that `affects` and `parent` name emitters, and that parents form no cycle.
void check_emitter_names(const Scene& scene, Diagnostics& diagnostics);

}  // namespace plume
