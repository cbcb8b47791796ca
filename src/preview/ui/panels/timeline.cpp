#include <fmt/core.h>

#include <algorithm>

#include "preview/editor/object_commands.h"
#include "preview/objects/keyframes.h"
#include "preview/rounding.h"
#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/input_fields.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

void show_transport(EditorState& editor) {
    if (icon_button(Icon::restart, "Restart (Home)")) editor.seek(0);
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::back, "One frame back (,)")) editor.step(-1);
    ImGui::SameLine(0, 0);
    if (icon_button(editor.is_playing ? Icon::pause : Icon::play, "Play or pause (Space)", palette::text)) {
        editor.is_playing = !editor.is_playing;
    }
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::forward, "One frame on (.)")) editor.step(1);
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::repeat, "Start again at the end of the clip (L)",
                    editor.repeats ? palette::accent : palette::faint)) {
        editor.repeats = !editor.repeats;
    }
}

void show_key_buttons(EditorState& editor) {
    ImGui::SetCursorPos({px(12), px(5)});
    const SceneObject* object = editor.selected_object();
    if (chip(object != nullptr ? "Set key" : "Key the camera", true)) key_selection(editor);
    tooltip("Key the selection's position at the playhead. With none, key the camera at this view. (K)");
    if (chip("Retime", false, editor.shows_retime)) editor.shows_retime = !editor.shows_retime;
    tooltip("Slow motion, freezes and reverse");
}

void show_clock(const EditorState& editor) {
    const ImVec2 size(px(136), ImGui::GetFrameHeight());
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(0, size.y / 2);
    const std::string seconds = fmt::format("{:.2f} s", editor.time());
    draw_text(left + ImVec2(px(54) - measure_text(seconds, FontStyle::bold), 0), seconds, palette::text,
              FontStyle::bold);
    draw_text(left + ImVec2(px(64), 0), fmt::format("frame {}", editor.frame()), palette::faint, FontStyle::small);
    ImGui::Dummy(size);
}

/// Between the clip's time and an x along the track.
struct TrackScale {
    ImRect rect;
    double span;  ///< In seconds.
    FrameRate fps;

    float x_of(double time) const {
        return ImFloor(rect.Min.x + static_cast<float>(std::clamp(time / span, 0.0, 1.0)) * rect.GetWidth());
    }
    int64_t frame_at(float x) const {
        return fps.frames_in(span * std::clamp((x - rect.Min.x) / rect.GetWidth(), 0.F, 1.F));
    }
};

/// A retime curve need not be monotonic, so it is inverted by sampling the clip at this many intervals.
constexpr int retime_samples = 1000;

/// The integer from `first` to `last` that has the least error.
int64_t arg_min(int64_t first, int64_t last, const auto& error) {
    std::pair best{error(first), first};
    for (int64_t index = first + 1; index <= last; ++index) best = std::min(best, {error(index), index});
    return best.second;
}

/// The time of the clip that comes nearest to showing a time of the scene.
double clip_time_of(const Scene& scene, double scene_time) {
    if (!scene.retime) return scene_time;
    const Retime retime(scene.retime);
    const auto time_of = [&](int64_t step) { return scene.duration * static_cast<double>(step) / retime_samples; };
    const auto error = [&](int64_t step) { return std::abs(retime.scene_time(time_of(step)) - scene_time); };
    return time_of(arg_min(0, retime_samples, error));
}

/// The same to the frame: in a long clip, several frames lie between two samples.
int64_t frame_showing(const Scene& scene, double scene_time) {
    const FrameRate fps = scene.output.fps;
    const int64_t estimate = fps.frames_in(clip_time_of(scene, scene_time));
    if (!scene.retime) return estimate;
    const int64_t reach = fps.frames_in(scene.duration / retime_samples);
    return arg_min(std::max<int64_t>(estimate - reach, 0), estimate + reach,
                   [&](int64_t frame) { return std::abs(scene.time_of(frame) - scene_time); });
}

/// A click on a key selects it and goes to it, a drag moves it, and a right click removes it.
void handle_key_input(EditorState& editor, const TrackScale& scale, std::optional<double> hovered) {
    const Scene& scene = *editor.document.scene();
    if (ImGui::IsItemActivated()) editor.selected_key = hovered;
    if (hovered && ImGui::IsMouseClicked(1)) {
        editor.selected_key = hovered;
        return delete_selection(editor);
    }
    if (!editor.selected_key) return;

    const double from = *editor.selected_key;
    if (ImGui::IsItemDeactivated()) {
        editor.is_playing = false;
        editor.seek(frame_showing(scene, from));
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0)) {
        const double to = key_time_for(scene.time_of(scale.frame_at(ImGui::GetMousePos().x)));
        if (to == from || !move_keys(keyed_settings(editor), from, to)) return;
        editor.selected_key = to;
        editor.document.apply_draft();
    }
}

/// The keys of the selection, or else of the camera.
void show_key_lane(EditorState& editor, const TrackScale& scale) {
    ImGui::SetCursorScreenPos({scale.rect.Min.x - px(7), scale.rect.Min.y - px(20)});
    ImGui::InvisibleButton("keys", {scale.rect.GetWidth() + px(14), px(20)});
    const float y = ImGui::GetItemRectMin().y + px(10);
    ImGui::GetWindowDrawList()->AddRectFilled({scale.rect.Min.x, y}, {scale.rect.Max.x, y + px(1)}, palette::separator);

    std::optional<double> hovered;
    float min_distance = px(8);
    std::vector<std::pair<double, float>> keys;
    for (const double key : key_times(keyed_settings(editor))) {
        const float x = keys.emplace_back(key, scale.x_of(clip_time_of(*editor.document.scene(), key))).second;
        if (const float distance = std::abs(x - ImGui::GetMousePos().x);
            ImGui::IsItemHovered() && distance < min_distance)
            std::tie(hovered, min_distance) = std::pair(key, distance);
    }
    if (std::ranges::count(keys, editor.selected_key, [](const auto& key) { return std::optional(key.first); }) == 0)
        editor.selected_key.reset();
    for (const auto& [key, x] : keys)
        draw_icon(Icon::key_set, {x, y},
                  key == editor.selected_key || key == hovered ? palette::text : palette::yellow);
    tooltip(hovered ? "Drag to move this key. Right-click to remove it."
                    : "The keys of the selection, or else of the camera. K sets one.");
    handle_key_input(editor, scale, hovered);
}

void show_track(EditorState& editor) {
    const Scene& scene = *editor.document.scene();
    const FrameRate fps = scene.output.fps;
    ImGui::InvisibleButton("track", {ImMax(ImGui::GetContentRegionAvail().x, px(40)), ImGui::GetFrameHeight()});
    const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    // Past the end of the clip the track grows with the time, except while the user is scrubbing.
    double& span = widget_state<double>(ImGui::GetItemID());
    if (!ImGui::IsItemActive()) span = std::max(scene.duration, editor.time());
    const TrackScale scale{item, span, fps};
    const auto x_of = [&](double time) { return scale.x_of(time); };
    if (ImGui::IsItemActive()) {
        const int64_t frame =
            std::min(scale.frame_at(ImGui::GetMousePos().x), std::max<int64_t>(fps.frames_in(span) - 1, 0));
        editor.is_playing = false;
        if (ImGui::IsItemActivated() || frame != editor.frame()) editor.seek(frame);
    }

    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const float rail_y = item.Max.y - px(8);
    const auto fill_rail = [&](double to, ImU32 color) {
        draw_list.AddRectFilled({item.Min.x, rail_y}, {x_of(to), rail_y + px(4)}, color, px(2));
    };
    const PlayerStatus& status = editor.status();
    fill_rail(span, palette::inset);
    fill_rail(scene.duration, palette::field);
    if (!status.checkpoint_times.empty()) fill_rail(status.checkpoint_times.back(), palette::rgb(0x4a515d));
    fill_rail(status.catch_up_time.value_or(editor.time()), palette::with_alpha(palette::accent, 190));
    for (const auto& [first, end] : status.cached_frames) {
        const float left = x_of(fps.time_of(first));
        draw_list.AddRectFilled({left, rail_y + px(6)}, {ImMax(x_of(fps.time_of(end)), left + 1), rail_y + px(8)},
                                palette::green);
    }

    const double step = nice_step(span * px(56) / item.GetWidth());
    for (int tick_mark = 0; tick_mark * step <= span * (1 + 1e-9); ++tick_mark) {
        const float x = x_of(tick_mark * step);
        draw_list.AddRectFilled({x, rail_y - px(8)}, {x + px(1), rail_y - px(3)}, palette::hover);
        const std::string label = format_number(tick_mark * step);
        if (x + measure_text(label) < item.Max.x)
            draw_text({x + px(4), rail_y - px(10)}, label, palette::faint, FontStyle::small);
    }
    const ImVec2 playhead(x_of(editor.time()), rail_y + px(2));
    draw_list.AddCircleFilled(playhead, px(ImGui::IsItemHovered() || ImGui::IsItemActive() ? 7 : 6), palette::accent);
    if (wants_tooltip()) {
        tooltip("Drag to scrub. The lighter part has checkpoints, and is quick. Frames over the green line are cached.",
                fmt::format("{} checkpoints in {} MB; {} MB of frames", status.checkpoint_times.size(),
                            status.checkpoint_bytes >> 20U, status.cache_bytes >> 20U));
    }
    show_key_lane(editor, scale);
}

}  // namespace

void show_timeline(EditorState& editor, const ImRect& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding + ImVec2(0, px(3)));
    begin_panel("timeline", area, {px(14), area.GetHeight() - ImGui::GetFrameHeight() - px(2)});
    ImGui::PushClipRect(area.Min, area.Max, false);
    const float transport_y = ImGui::GetCursorPosY();
    show_key_buttons(editor);
    ImGui::SetCursorPos({px(6), transport_y});
    show_transport(editor);
    if (area.GetWidth() > px(480)) {
        ImGui::SameLine();
        show_clock(editor);
    }
    ImGui::SameLine();
    show_track(editor);
    ImGui::PopClipRect();
    ImGui::End();
    ImGui::PopStyleVar();
}

}  // namespace plume::preview
