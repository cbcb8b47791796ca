#pragma once

/// `plume preview`: a window that plays a scene while it is edited. Start at `run` in preview.cpp, the main loop.
///
///   document/  the scene's text, with undo, saving and reloading
///   player/    simulates and draws on a thread of its own, driven by `PlayerRequest`s
///   editor/    `EditorState`, which joins those two and holds all state that is not a widget's
///   ui/        the Dear ImGui panels, which show `EditorState` and act on it

#include "job/job_context.h"
#include "scene/load.h"

namespace plume::preview {

/// Shows a scene in a window until the user quits. Throws InputError for a bad scene, and MachineError if no window
/// can be opened. `ui_scale` is the panels' scale factor, and overrides the desktop's. Throws Cancelled
/// if the context's token is cancelled.
void run(const SceneSource& source, const LoadOptions& options, std::optional<double> ui_scale,
         const JobContext& context);

}  // namespace plume::preview
