#include <GLFW/glfw3.h>

#include <algorithm>

#include "preview/ui/panels.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

struct Binding {
    int key;
    void (*act)(Studio&);
    enum Flags { plain = 0, repeats = 1, control = 2, shift = 4 };
    int flags = plain;
};

/// One line of the help, with the keys that it describes.
struct Shortcut {
    std::string_view keys;
    std::string_view does;
    std::vector<Binding> bindings;
};

struct ShortcutGroup {
    std::string_view title;
    std::vector<Shortcut> shortcuts;
};

template <int notches>
void change_fall(Studio& studio) {
    studio.say(studio.tweaks.change_fall(notches));
}

template <int notches>
void pull_wind(Studio& studio) {
    studio.say(studio.tweaks.pull_wind(notches, *studio.document.scene()));
}

template <std::string (Tweaks::*change)(const Scene&)>
void switch_tweak(Studio& studio) {
    studio.say((studio.tweaks.*change)(*studio.document.scene()));
}

template <auto action, auto... arguments>
void call(Studio& studio) {
    (studio.*action)(arguments...);
}

template <bool Studio::Overlays::*overlay>
void switch_overlay(Studio& studio) {
    studio.overlays.*overlay = !(studio.overlays.*overlay);
}

void switch_pause(Studio& studio) {
    studio.is_playing = !studio.is_playing;
    studio.say(studio.is_playing ? "Playing" : "Paused");
}

void switch_repeat(Studio& studio) {
    studio.repeats = !studio.repeats;
    studio.say(studio.repeats ? "Starts again at the end of the clip" : "Plays on past the end of the clip");
}

void switch_panels(Studio& studio) {
    studio.shows_panels = !studio.shows_panels;
    if (!studio.shows_panels) studio.say("Tab brings the panels back");
}

void find_field(Studio& studio) {
    studio.shows_panels = studio.wants_search = true;
}

void open_help(Studio& studio) {
    studio.shows_help = true;
}

std::vector<ShortcutGroup> make_shortcuts() {
    using enum Binding::Flags;
    using Overlays = Studio::Overlays;
    return {{"View",
             {{"Drag", "Orbit"},
              {"Right-drag", "Pan"},
              {"Wheel", "Zoom"},
              {"R", "Reset the camera and the ground snow", {{'R', call<&Studio::reset_view_and_snow>}}},
              {"C", "Use this view as the camera", {{'C', call<&Studio::use_view_as_camera>}}},
              {"1  2  3",
               "Show emitters, colliders, wind",
               {{'1', switch_overlay<&Overlays::emitters>},
                {'2', switch_overlay<&Overlays::colliders>},
                {'3', switch_overlay<&Overlays::wind>}}},
              {"Tab", "Hide the panels", {{GLFW_KEY_TAB, switch_panels}}},
              {"S", "Save a screenshot", {{'S', call<&Studio::take_screenshot>}}}}},
            {"Weather, which is never saved",
             {{"↓  ↑",
               "Harder or lighter fall",
               {{GLFW_KEY_DOWN, change_fall<1>, repeats}, {GLFW_KEY_UP, change_fall<-1>, repeats}}},
              {"←  →",
               "Pull the wind towards −X or +X",
               {{GLFW_KEY_LEFT, pull_wind<-1>, repeats}, {GLFW_KEY_RIGHT, pull_wind<1>, repeats}}},
              {"W", "Your wind, or automatic gusts", {{'W', switch_tweak<&Tweaks::switch_wind>}}},
              {"F", "Flakes as dots or sprites", {{'F', switch_tweak<&Tweaks::switch_flakes>}}},
              {"G", "Snow on the ground", {{'G', switch_tweak<&Tweaks::switch_snow>}}}}},
            {"Time",
             {{"P  Space", "Pause", {{'P', switch_pause}, {' ', switch_pause}}},
              {",  .",
               "One frame back or on",
               {{',', call<&Studio::step, -1>, repeats}, {'.', call<&Studio::step, 1>, repeats}}},
              {"Home", "Restart", {{GLFW_KEY_HOME, call<&Studio::seek, 0>}}},
              {"L", "Start again at the end, or play on", {{'L', switch_repeat}}}}},
            {"Scene",
             {{"Ctrl+F", "Find a field", {{'F', find_field, control}}},
              {"Ctrl+Z", "Undo", {{'Z', call<&Studio::undo>, control | repeats}}},
              {"Ctrl+Shift+Z",
               "Redo",
               {{'Z', call<&Studio::redo>, control | shift | repeats}, {'Y', call<&Studio::redo>, control | repeats}}},
              {"Ctrl+S", "Save", {{'S', call<&Studio::save>, control}}},
              {"Ctrl+Shift+S", "Save as", {{'S', call<&Studio::ask_for_name>, control | shift}}},
              {"Ctrl+R", "Render", {{'R', call<&Studio::ask_to_render>, control}}},
              {"Shift  Alt", "Drag a number coarsely or finely"},
              {"H  F1", "This help", {{'H', open_help}, {GLFW_KEY_F1, open_help}}},
              {"Q  Esc", "Quit", {{'Q', call<&Studio::quit>}, {GLFW_KEY_ESCAPE, call<&Studio::quit>}}}}}};
}

const std::vector<ShortcutGroup>& shortcut_groups() {
    static const std::vector<ShortcutGroup> groups = make_shortcuts();
    return groups;
}

/// Shift counts only with Ctrl: some layouts need it for a digit or a full stop.
bool is_struck(const Binding& binding, Chord chord) {
    const auto has = [&](int flag) { return (binding.flags & flag) != 0; };
    return binding.key == chord.key && has(Binding::control) == chord.has_control &&
           has(Binding::shift) == (chord.has_control && chord.has_shift) && (has(Binding::repeats) || !chord.is_repeat);
}

void show_shortcut(const Shortcut& shortcut) {
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(0, px(10));
    float x = left.x;
    for (size_t start = 0; start < shortcut.keys.size();) {
        const std::string_view key = shortcut.keys.substr(start, shortcut.keys.find("  ", start) - start);
        const float width = ImMax(ImFloor(width_of(key, Face::small)) + px(12), px(20));
        ImGui::GetWindowDrawList()->AddRectFilled({x, left.y - px(10)}, {x + width, left.y + px(10)}, ink::hover,
                                                  px(4));
        draw_text({x + (width - width_of(key, Face::small)) / 2, left.y}, key, ink::text, Face::small);
        x += width + px(4);
        start += key.size() + 2;
    }
    draw_text(left + ImVec2(px(100), 0), shortcut.does, ink::label);
    ImGui::Dummy({px(100) + width_of(shortcut.does) + px(10), px(20)});
}

}  // namespace

void obey_shortcut(Studio& studio, Chord chord) {
    for (const ShortcutGroup& group : shortcut_groups()) {
        for (const Shortcut& shortcut : group.shortcuts) {
            for (const Binding& binding : shortcut.bindings) {
                if (is_struck(binding, chord)) return binding.act(studio);
            }
        }
    }
}

void show_help(Studio& studio, Chord chord) {
    if (!ImGui::IsPopupOpen("help")) ImGui::OpenPopup("help");
    if (!begin_dialog("help")) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(24), px(5)});
    const std::vector<ShortcutGroup>& groups = shortcut_groups();
    for (size_t index = 0; index < groups.size(); ++index) {
        const bool starts_column = index % 2 == 0;
        if (starts_column && index > 0) ImGui::SameLine();
        starts_column ? ImGui::BeginGroup() : ImGui::Dummy({0, px(8)});
        paragraph(groups[index].title, ink::accent, Face::strong);
        for (const Shortcut& shortcut : groups[index].shortcuts) show_shortcut(shortcut);
        if (!starts_column) ImGui::EndGroup();
    }
    ImGui::PopStyleVar();
    if ((chord.key != 0 && !chord.is_repeat) || ImGui::IsMouseClicked(0)) {
        studio.shows_help = false;
        ImGui::CloseCurrentPopup();
    }
    end_dialog();
}

}  // namespace plume::preview
