#pragma once

/// What can be known of a scene only by simulating a small sample of it: the birth rates of a loop (here), whether
/// anything is in view (visibility.h), and the memory that it will take (resource_estimate.h).

#include "scene/load.h"

namespace plume {

/// `load_scene` for a scene that will be run. A loop replaces each population by a birth rate; where colliders kill
/// its particles, this measures that rate.
LoadedScene load_and_analyze(const SceneSource& source, LoadOptions options = {});

}  // namespace plume
