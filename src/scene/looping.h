#pragma once

#include "core/findings.h"

namespace plume {

struct Scene;

/// Fills in `Scene::loop`. Requires a scene with no errors. Reports what cannot loop, and warns of values that are
/// rounded to fit the period.
void plan_looping(Scene& scene, Findings& findings);

}  // namespace plume
