#pragma once

/// The basic widgets from which the panels are built.

#include <imgui_internal.h>

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "preview/ui/widgets/icons.h"
#include "preview/ui/widgets/theme.h"

namespace plume::preview {

/// State that a widget keeps between UI frames, by Dear ImGui ID.
template <class State>
State& widget_state(ImGuiID id) {
    static std::unordered_map<ImGuiID, State> states;
    return states[id];
}

/// Begins an undecorated window that fills `area`. Pair it with `ImGui::End`.
void begin_panel(const char* name, const ImRect& area, ImVec2 padding, ImGuiWindowFlags flags = 0);
/// Begins a centred modal popup that has been opened. If it returns true, call `end_dialog`.
bool begin_dialog(const char* name);
void end_dialog();

/// Returns the width in pixels.
float measure_text(std::string_view text, FontStyle font_style = FontStyle::regular);
/// Draws text in the current window without taking layout space. Text wider than `max_width` ends in an ellipsis.
void draw_text(ImVec2 left_center, std::string_view text, ImU32 color, FontStyle font_style = FontStyle::regular,
               float max_width = FLT_MAX);
/// Draws text as a layout item. A `wrap_width` of 0 keeps it on one line.
void paragraph(std::string_view text, ImU32 color, FontStyle font_style = FontStyle::regular, float wrap_width = 0);

/// Whether the mouse has hovered over the last item long enough for a tooltip.
bool wants_tooltip();
/// Attaches a tooltip to the last item.
void tooltip(std::string_view text, std::string_view detail = {});

enum class ButtonStyle { flat, normal, highlighted, primary };
bool button(std::string_view label, ButtonStyle button_style = ButtonStyle::normal, float width = 0);
float button_width(std::string_view label);
/// `side` is its width; 0 makes it square.
bool icon_button(Icon icon, std::string_view help, ImU32 color = palette::label, float side = 0);
/// One that stays lit while `is_on`.
bool icon_toggle(Icon icon, std::string_view help, bool is_on);

/// A small outlined button. Chips follow one another on a line, and wrap.
bool chip(std::string_view label, bool is_first, bool is_highlighted = false);
/// A drop-down list. Returns whether `selected` changed.
bool combo_box(std::span<const std::string_view> names, size_t& selected, float width);

}  // namespace plume::preview
