#pragma once

#include "core/fields/diagnostics.h"
#include "scene/link_pictures.h"

namespace plume {

struct Scene;

/// What a scene and all its effects share as they are linked, so that the limits hold for them together.
struct LinkCache {
    PictureLinker pictures;
    size_t posed_items = 0;  ///< The nodes of all models, and the triangles of all their surfaces.
};

/// Resolves the names of models, nodes and moving things in a scene that has just been read, and finds the light in
/// its panorama. What names a model that could not be read stays unresolved, with no further error.
void link_scene(Scene& scene, LinkCache& cache, Diagnostics& diagnostics);

}  // namespace plume
