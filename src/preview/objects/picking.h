#pragma once

#include "preview/objects/scene_objects.h"
#include "preview/objects/screen_projection.h"

namespace plume::preview {

struct Pick {
    ObjectId id;
    bool is_marker;  ///< Whether the pixel is on the object's own marker, and not only on its shape.
};

/// How much of an object a click can find.
enum class Pickable { no, marker_and_solid, wireframe_too };

/// The objects at a pixel, each once, the likeliest first: markers within `reach` pixels, then wireframes, then solids
/// from the smallest up, so that one inside another can be picked.
std::vector<Pick> pick_objects(std::span<const SceneObject> objects, double time, const ScreenProjection& projection,
                               Vec2 pixel, double reach, const std::function<Pickable(const SceneObject&)>& pickable);

}  // namespace plume::preview
