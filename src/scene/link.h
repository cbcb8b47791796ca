#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// Resolves the names of models, nodes and moving things in a scene that has just been read, and finds the light in
/// its panorama. What names a model that could not be read stays unresolved, with no further error.
void link_scene(Scene& scene, Diagnostics& diagnostics);

}  // namespace plume
