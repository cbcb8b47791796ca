#pragma once

#include "core/fields/diagnostics.h"
#include "sim/loop.h"

namespace plume {

struct Scene;

/// Fills in `Scene::loop`. Requires a scene with no errors. Reports what cannot loop, and warns of values that are
/// rounded to fit the period.
void prepare_loop(Scene& scene, const BirthRateProbe& probe, Diagnostics& diagnostics);

}  // namespace plume
