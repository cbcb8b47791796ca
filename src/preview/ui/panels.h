#pragma once

/// The window's panels. Each shows part of the `EditorState` and acts on it.

#include <imgui_internal.h>

#include "preview/studio.h"
#include "preview/ui/input.h"

namespace plume::preview {

void show_toolbar(Studio& studio, const ImRect& area);
void show_inspector(Studio& studio, const ImRect& area);
void show_timeline(Studio& studio, const ImRect& area);
void show_figures(const Studio& studio, const ImRect& area);

/// Draws the badges, banners and toast over the viewport, in the current window.
void show_notices(Studio& studio, const ImRect& area);
/// Shows the editor's open prompt as a modal dialog, which takes all keys.
void show_question(Studio& studio, Chord chord);
/// Shows the list of shortcuts. Any key or click closes it.
void show_help(Studio& studio, Chord chord);
void obey_shortcut(Studio& studio, Chord chord);

}  // namespace plume::preview
