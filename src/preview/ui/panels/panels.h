#pragma once

/// The window's panels. Each shows part of the `EditorState` and acts on it.

#include <imgui_internal.h>

#include "preview/editor/editor_state.h"
#include "preview/ui/input_queue.h"

namespace plume::preview {

void show_toolbar(EditorState& editor, const ImRect& area);
void show_outline(EditorState& editor, const ImRect& area);
void show_inspector(EditorState& editor, const ImRect& area);
void show_timeline(EditorState& editor, const ImRect& area);
void show_retime(EditorState& editor, const ImRect& area);
void show_stats_bar(const EditorState& editor, const ImRect& area);

/// Draws the badges, banners and toast over the viewport, in the current window.
void show_notices(EditorState& editor, const ImRect& area);
/// Shows the editor's open prompt as a modal dialog, which takes all keys.
void show_prompt(EditorState& editor, KeyPress key_press);
/// Shows the list of shortcuts. Any key or click closes it.
void show_help(EditorState& editor, KeyPress key_press);
void handle_shortcut(EditorState& editor, KeyPress key_press);

}  // namespace plume::preview
