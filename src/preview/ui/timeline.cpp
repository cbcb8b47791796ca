#include <fmt/core.h>

#include <algorithm>

#include "preview/ui/fields.h"
#include "preview/ui/panels.h"
#include "preview/ui/plot.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

void show_transport(Studio& studio) {
    if (icon_button(Icon::restart, "Restart (Home)")) studio.seek(0);
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::back, "One frame back (,)")) studio.step(-1);
    ImGui::SameLine(0, 0);
    if (icon_button(studio.is_playing ? Icon::pause : Icon::play, "Play or pause (Space)", ink::text)) {
        studio.is_playing = !studio.is_playing;
    }
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::forward, "One frame on (.)")) studio.step(1);
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::repeat, "Start again at the end of the clip (L)",
                    studio.repeats ? ink::accent : ink::faint)) {
        studio.repeats = !studio.repeats;
    }
}

void show_clock(const Studio& studio) {
    const ImVec2 size(px(136), ImGui::GetFrameHeight());
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(0, size.y / 2);
    const std::string seconds = fmt::format("{:.2f} s", studio.time());
    draw_text(left + ImVec2(px(54) - width_of(seconds, Face::strong), 0), seconds, ink::text, Face::strong);
    draw_text(left + ImVec2(px(64), 0), fmt::format("frame {}", studio.frame()), ink::faint, Face::small);
    ImGui::Dummy(size);
}

void show_track(Studio& studio) {
    const Scene& scene = *studio.document.scene();
    const FrameRate fps = scene.output.fps;
    ImGui::InvisibleButton("track", {ImMax(ImGui::GetContentRegionAvail().x, px(40)), ImGui::GetFrameHeight()});
    const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    // Past the end of the clip the track grows with the time, except while the user is scrubbing.
    double& span = remembered<double>(ImGui::GetItemID());
    if (!ImGui::IsItemActive()) span = std::max(scene.duration, studio.time());
    const auto x_of = [&](double time) {
        return ImFloor(item.Min.x + static_cast<float>(std::clamp(time / span, 0.0, 1.0)) * item.GetWidth());
    };
    if (ImGui::IsItemActive()) {
        const double share = std::clamp((ImGui::GetMousePos().x - item.Min.x) / item.GetWidth(), 0.F, 1.F);
        const int64_t frame = std::min(fps.frames_in(share * span), std::max<int64_t>(fps.frames_in(span) - 1, 0));
        studio.is_playing = false;
        if (ImGui::IsItemActivated() || frame != studio.frame()) studio.seek(frame);
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rail = item.Max.y - px(8);
    const auto fill_rail = [&](double to, ImU32 color) {
        list.AddRectFilled({item.Min.x, rail}, {x_of(to), rail + px(4)}, color, px(2));
    };
    const Status& status = studio.status();
    fill_rail(span, ink::well);
    fill_rail(scene.duration, ink::field);
    if (!status.checkpoints.empty()) fill_rail(status.checkpoints.back(), ink::of(0x4a515d));
    fill_rail(status.catching_up.value_or(studio.time()), ink::faded(ink::accent, 190));
    const double step = round_step(span * px(56) / item.GetWidth());
    for (int mark = 0; mark * step <= span * (1 + 1e-9); ++mark) {
        const float x = x_of(mark * step);
        list.AddRectFilled({x, rail - px(8)}, {x + px(1), rail - px(3)}, ink::hover);
        const std::string label = short_number(mark * step);
        if (x + width_of(label) < item.Max.x) draw_text({x + px(4), rail - px(10)}, label, ink::faint, Face::small);
    }
    const ImVec2 head(x_of(studio.time()), rail + px(2));
    list.AddCircleFilled(head, px(ImGui::IsItemHovered() || ImGui::IsItemActive() ? 7 : 6), ink::accent);
    if (wants_tip()) {
        tip("Drag to scrub. The lighter part has checkpoints, and is quick.",
            fmt::format("{} checkpoints in {} MB", status.checkpoints.size(), status.checkpoint_bytes >> 20U));
    }
}

}  // namespace

void show_timeline(Studio& studio, const ImRect& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding + ImVec2(0, px(3)));
    begin_panel("timeline", area, {px(14), area.GetHeight() - ImGui::GetFrameHeight() - px(2)});
    ImGui::PushClipRect(area.Min, area.Max, false);
    ImGui::SetCursorPosX(px(6));
    show_transport(studio);
    if (area.GetWidth() > px(480)) {
        ImGui::SameLine();
        show_clock(studio);
    }
    ImGui::SameLine();
    show_track(studio);
    ImGui::PopClipRect();
    ImGui::End();
    ImGui::PopStyleVar();
}

}  // namespace plume::preview
