#pragma once

/// `plume preview`: a window that plays a scene while it is edited. Start at `run` in preview.cpp, the main loop.
///
///   document/  the scene's text, with undo, saving and reloading
///   objects/   what can be selected: wireframes, picking, gizmos, and the fields and keys that a drag changes
///   player/    simulates and draws on a thread of its own, driven by `PlayerRequest`s
///   editor/    `EditorState`, which joins those and holds all state that is not a widget's, and the commands on it
///   ui/        the Dear ImGui panels, which show `EditorState` and act on it

#include "job/job_context.h"
#include "render/renderer.h"
#include "scene/load.h"

namespace plume::preview {

struct PreviewOptions {
    LoadOptions load;
    std::optional<double> ui_scale;  ///< The panels' scale factor, in place of the desktop's.
    RasterizerKind rasterizer = RasterizerKind::automatic;
};

/// Shows a scene in a window until the user quits. Without one, it shows an empty stage and the library. Throws
/// InputError for a bad scene, MachineError if no window can be opened, and Cancelled if the context's token is.
void run(const std::optional<SceneSource>& source, const PreviewOptions& options, const JobContext& context);

}  // namespace plume::preview
