#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// Checks what ties a scene to someone's shot: its `retime`, its plate, its catchers and its passes.
void check_shot(const Scene& scene, Diagnostics& diagnostics);

}  // namespace plume
