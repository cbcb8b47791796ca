#include <fmt/core.h>

#include <algorithm>

#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/input_fields.h"
#include "preview/ui/widgets/plot.h"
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

void show_clock(const EditorState& editor) {
    const ImVec2 size(px(136), ImGui::GetFrameHeight());
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(0, size.y / 2);
    const std::string seconds = fmt::format("{:.2f} s", editor.time());
    draw_text(left + ImVec2(px(54) - measure_text(seconds, FontStyle::bold), 0), seconds, palette::text,
              FontStyle::bold);
    draw_text(left + ImVec2(px(64), 0), fmt::format("frame {}", editor.frame()), palette::faint, FontStyle::small);
    ImGui::Dummy(size);
}

void show_track(EditorState& editor) {
    const Scene& scene = *editor.document.scene();
    const FrameRate fps = scene.output.fps;
    ImGui::InvisibleButton("track", {ImMax(ImGui::GetContentRegionAvail().x, px(40)), ImGui::GetFrameHeight()});
    const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    // Past the end of the clip the track grows with the time, except while the user is scrubbing.
    double& span = widget_state<double>(ImGui::GetItemID());
    if (!ImGui::IsItemActive()) span = std::max(scene.duration, editor.time());
    const auto x_of = [&](double time) {
        return ImFloor(item.Min.x + static_cast<float>(std::clamp(time / span, 0.0, 1.0)) * item.GetWidth());
    };
    if (ImGui::IsItemActive()) {
        const double fraction = std::clamp((ImGui::GetMousePos().x - item.Min.x) / item.GetWidth(), 0.F, 1.F);
        const int64_t frame = std::min(fps.frames_in(fraction * span), std::max<int64_t>(fps.frames_in(span) - 1, 0));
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
        tooltip("Drag to scrub. The lighter part has checkpoints, and is quick.",
                fmt::format("{} checkpoints in {} MB", status.checkpoint_times.size(), status.checkpoint_bytes >> 20U));
    }
}

}  // namespace

void show_timeline(EditorState& editor, const ImRect& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding + ImVec2(0, px(3)));
    begin_panel("timeline", area, {px(14), area.GetHeight() - ImGui::GetFrameHeight() - px(2)});
    ImGui::PushClipRect(area.Min, area.Max, false);
    ImGui::SetCursorPosX(px(6));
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
