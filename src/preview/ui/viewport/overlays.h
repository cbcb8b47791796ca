#pragma once

#include "preview/editor/editor_state.h"
#include "preview/ui/viewport/painter.h"

namespace plume::preview {

ImU32 color_of(const SceneObject& object);

/// Its name, or else what it is.
std::string label_of(const SceneObject& object);

/// Whether an overlay that is switched on outlines it.
bool is_outlined(const EditorState& editor, const SceneObject& object);

/// Draws the wireframes and the markers of the objects that are outlined, selected or `hovered`, and the selection's
/// path.
void draw_objects(EditorState& editor, std::optional<ObjectId> hovered, double time, const Painter& painter);

/// Draws what the player has sampled: the wind, slices of the air, and the plate with the camera's frame.
void draw_probes(const EditorState& editor, const Painter& painter);

}  // namespace plume::preview
