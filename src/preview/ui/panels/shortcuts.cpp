#include <GLFW/glfw3.h>

#include <algorithm>

#include "preview/editor/object_commands.h"
#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

struct KeyBinding {
    int key;
    void (*action)(EditorState&);
    enum Flags { plain = 0, repeats = 1, control = 2, shift = 4 };
    int flags = plain;
};

/// One line of the help, with the keys that it describes.
struct Shortcut {
    std::string_view keys;
    std::string_view description;
    std::vector<KeyBinding> bindings;
};

struct ShortcutGroup {
    std::string_view title;
    std::vector<Shortcut> shortcuts;
};

template <int steps>
void adjust_gravity(EditorState& editor) {
    editor.show_toast(editor.tweaks.adjust_gravity(steps));
}

template <int steps>
void adjust_wind(EditorState& editor) {
    editor.show_toast(editor.tweaks.adjust_wind(steps, *editor.document.scene()));
}

template <std::string (WeatherTweaks::*change)(const Scene&)>
void toggle_tweak(EditorState& editor) {
    editor.show_toast((editor.tweaks.*change)(*editor.document.scene()));
}

template <auto action, auto... arguments>
void call(EditorState& editor) {
    (editor.*action)(arguments...);
}

template <int axis>
void look_along(EditorState& editor) {
    editor.ensure_orbit_camera().look_along(axis);
}

void look_through_camera(EditorState& editor) {
    editor.orbit_camera.reset();
}

template <Tool tool>
void use_tool(EditorState& editor) {
    editor.tool = tool;
}

void toggle_snapping(EditorState& editor) {
    editor.snaps = !editor.snaps;
    editor.show_toast(editor.snaps ? "Snapping" : "Not snapping");
}

void open_gallery(EditorState& editor) {
    editor.shows_gallery = true;
}

template <Overlay overlay>
KeyBinding overlay_key() {
    return {'1' + static_cast<int>(overlay), call<&EditorState::toggle, overlay>};
}

void toggle_pause(EditorState& editor) {
    editor.is_playing = !editor.is_playing;
    editor.show_toast(editor.is_playing ? "Playing" : "Paused");
}

void toggle_repeat(EditorState& editor) {
    editor.repeats = !editor.repeats;
    editor.show_toast(editor.repeats ? "Starts again at the end of the clip" : "Plays on past the end of the clip");
}

void toggle_panels(EditorState& editor) {
    editor.shows_panels = !editor.shows_panels;
    if (!editor.shows_panels) editor.show_toast("Tab brings the panels back");
}

void find_field(EditorState& editor) {
    editor.shows_panels = editor.wants_search_focus = true;
}

void open_help(EditorState& editor) {
    editor.shows_help = true;
}

std::vector<ShortcutGroup> make_shortcuts() {
    using enum KeyBinding::Flags;

    return {{"View",
             {{"Drag", "Orbit"},
              {"Right-drag", "Pan"},
              {"Wheel", "Zoom"},
              {"R", "Reset the camera and the ground snow", {{'R', call<&EditorState::reset_view_and_snow>}}},
              {"C", "Use this view as the camera", {{'C', call<&EditorState::use_view_as_camera>}}},
              {"X  Y  Z", "Look along an axis", {{'X', look_along<0>}, {'Y', look_along<1>}, {'Z', look_along<2>}}},
              {"0", "Look through the camera", {{'0', look_through_camera}}},
              {"V", "Frame the selection", {{'V', frame_selection}}},
              {"1  2  3",
               "Show emitters, colliders, wind",
               {overlay_key<Overlay::emitters>(), overlay_key<Overlay::colliders>(), overlay_key<Overlay::wind>()}},
              {"4  5  6",
               "The air, a slice of it, forces",
               {overlay_key<Overlay::air>(), overlay_key<Overlay::slice>(), overlay_key<Overlay::forces>()}},
              {"7  8  9",
               "Lights, nodes, the camera's frame",
               {overlay_key<Overlay::lights>(), overlay_key<Overlay::models>(), overlay_key<Overlay::camera>()}},
              {"Tab", "Hide the panels", {{GLFW_KEY_TAB, toggle_panels}}},
              {"S", "Save a screenshot", {{'S', call<&EditorState::take_screenshot>}}}}},
            {"Objects",
             {{"Click", "Select; again for the next there"},
              {"A", "Add from the library", {{'A', open_gallery}}},
              {"M  T  E",
               "Move, turn or scale",
               {{'M', use_tool<Tool::move>}, {'T', use_tool<Tool::turn>}, {'E', use_tool<Tool::scale>}}},
              {"N  Ctrl", "Snap", {{'N', toggle_snapping}}},
              {"Shift", "Drag a marker level"},
              {"K", "Set a key", {{'K', key_selection}}},
              {"Ctrl+D", "Duplicate", {{'D', duplicate_selection, control}}},
              {"Delete", "Remove the key or the object", {{GLFW_KEY_DELETE, delete_selection}}}}},
            {"Weather, which is never saved",
             {{"↓  ↑",
               "Harder or lighter fall",
               {{GLFW_KEY_DOWN, adjust_gravity<1>, repeats}, {GLFW_KEY_UP, adjust_gravity<-1>, repeats}}},
              {"←  →",
               "Pull the wind towards −X or +X",
               {{GLFW_KEY_LEFT, adjust_wind<-1>, repeats}, {GLFW_KEY_RIGHT, adjust_wind<1>, repeats}}},
              {"W", "Your wind, or automatic gusts", {{'W', toggle_tweak<&WeatherTweaks::toggle_gusts>}}},
              {"F", "Flakes as dots or sprites", {{'F', toggle_tweak<&WeatherTweaks::toggle_flakes>}}},
              {"G", "Snow on the ground", {{'G', toggle_tweak<&WeatherTweaks::toggle_snow>}}}}},
            {"Time",
             {{"P  Space", "Pause", {{'P', toggle_pause}, {' ', toggle_pause}}},
              {",  .",
               "One frame back or on",
               {{',', call<&EditorState::step, -1>, repeats}, {'.', call<&EditorState::step, 1>, repeats}}},
              {"Home", "Restart", {{GLFW_KEY_HOME, call<&EditorState::seek, 0>}}},
              {"L", "Start again at the end, or play on", {{'L', toggle_repeat}}}}},
            {"Scene",
             {{"Ctrl+F", "Find a field", {{'F', find_field, control}}},
              {"Ctrl+Z", "Undo", {{'Z', call<&EditorState::undo>, control | repeats}}},
              {"Ctrl+Shift+Z",
               "Redo",
               {{'Z', call<&EditorState::redo>, control | shift | repeats},
                {'Y', call<&EditorState::redo>, control | repeats}}},
              {"Ctrl+S", "Save", {{'S', call<&EditorState::save>, control}}},
              {"Ctrl+Shift+S", "Save as", {{'S', call<&EditorState::prompt_save_as>, control | shift}}},
              {"Ctrl+R", "Render", {{'R', call<&EditorState::prompt_render>, control}}},
              {"Shift  Alt", "Drag a number coarsely or finely"},
              {"H  F1", "This help", {{'H', open_help}, {GLFW_KEY_F1, open_help}}},
              {"Q  Esc", "Quit", {{'Q', call<&EditorState::quit>}, {GLFW_KEY_ESCAPE, call<&EditorState::quit>}}}}}};
}

const std::vector<ShortcutGroup>& shortcut_groups() {
    static const std::vector<ShortcutGroup> groups = make_shortcuts();
    return groups;
}

/// Shift counts only with Ctrl: some layouts need it for a digit or a full stop.
bool matches_binding(const KeyBinding& binding, KeyPress key_press) {
    const auto has = [&](int flag) { return (binding.flags & flag) != 0; };
    return binding.key == key_press.key && has(KeyBinding::control) == key_press.has_control &&
           has(KeyBinding::shift) == (key_press.has_control && key_press.has_shift) &&
           (has(KeyBinding::repeats) || !key_press.is_repeat);
}

void show_shortcut(const Shortcut& shortcut) {
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(0, px(10));
    float x = left.x;
    for (size_t start = 0; start < shortcut.keys.size();) {
        const std::string_view key = shortcut.keys.substr(start, shortcut.keys.find("  ", start) - start);
        const float width = ImMax(ImFloor(measure_text(key, FontStyle::small)) + px(12), px(20));
        ImGui::GetWindowDrawList()->AddRectFilled({x, left.y - px(10)}, {x + width, left.y + px(10)}, palette::hover,
                                                  px(4));
        draw_text({x + (width - measure_text(key, FontStyle::small)) / 2, left.y}, key, palette::text,
                  FontStyle::small);
        x += width + px(4);
        start += key.size() + 2;
    }
    draw_text(left + ImVec2(px(100), 0), shortcut.description, palette::label);
    ImGui::Dummy({px(100) + measure_text(shortcut.description) + px(10), px(20)});
}

}  // namespace

void handle_shortcut(EditorState& editor, KeyPress key_press) {
    for (const ShortcutGroup& group : shortcut_groups()) {
        for (const Shortcut& shortcut : group.shortcuts) {
            for (const KeyBinding& binding : shortcut.bindings) {
                if (matches_binding(binding, key_press)) return binding.action(editor);
            }
        }
    }
}

void show_help(EditorState& editor, KeyPress key_press) {
    if (!ImGui::IsPopupOpen("help")) ImGui::OpenPopup("help");
    if (!begin_dialog("help")) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(24), px(5)});
    const std::vector<ShortcutGroup>& groups = shortcut_groups();
    for (size_t index = 0; index < groups.size(); ++index) {
        const bool starts_column = index == 0 || index % 2 == 1;
        if (starts_column && index > 0) ImGui::SameLine();
        starts_column ? ImGui::BeginGroup() : ImGui::Dummy({0, px(8)});
        paragraph(groups[index].title, palette::accent, FontStyle::bold);
        for (const Shortcut& shortcut : groups[index].shortcuts) show_shortcut(shortcut);
        if (index % 2 == 0) ImGui::EndGroup();
    }
    ImGui::PopStyleVar();
    if ((key_press.key != 0 && !key_press.is_repeat) || ImGui::IsMouseClicked(0)) {
        editor.shows_help = false;
        ImGui::CloseCurrentPopup();
    }
    end_dialog();
}

}  // namespace plume::preview
