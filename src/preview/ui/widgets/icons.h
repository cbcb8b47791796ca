#pragma once

#include <imgui.h>

namespace plume::preview {

enum class Icon {
    play,
    pause,
    forward,
    back,
    restart,
    repeat,
    undo,
    redo,
    plus,
    cross,
    copy,
    swap,
    visible,
    muted,
    leave,
    collapsed,
    expanded,
    search,
    constant,
    range,
    curve,
    key,
    key_set,
    move,
    turn,
    scale,
    snap,
};

/// Draws a vector icon, about 12 points across, into the current window.
void draw_icon(Icon icon, ImVec2 center, ImU32 color);

}  // namespace plume::preview
