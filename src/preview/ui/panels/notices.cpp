#include <fmt/format.h>

#include <algorithm>

#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

constexpr size_t max_error_lines = 5;

/// Draws a small status label, and returns whether it was clicked.
bool badge(const char* id, const std::string& text, ImU32 color, std::string_view help) {
    const ImVec2 size(ImFloor(measure_text(text, FontStyle::small)) + px(28), px(22));
    const bool is_clicked = ImGui::InvisibleButton(id, size);
    const ImVec2 corner = ImGui::GetItemRectMin();
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.AddRectFilled(corner, corner + size, palette::overlay, size.y);
    draw_list.AddCircleFilled(corner + ImVec2(px(11), size.y / 2), px(3), color);
    draw_text(corner + ImVec2(px(19), size.y / 2), text, palette::text, FontStyle::small);
    tooltip(help);
    ImGui::SameLine();
    return is_clicked;
}

/// Says how the image falls short of an exact frame. Empty if it does not.
std::string draft_badge_text(const EditorState& editor) {
    const PlayerStatus& status = editor.status();
    std::vector<std::string> parts;
    if (status.resolution_scale < 1) parts.push_back(fmt::format("{:.0f}% resolution", 100 * status.resolution_scale));
    if (status.decimation > 1) parts.push_back(fmt::format("1 in {} particles", status.decimation));
    if (editor.is_playing && status.speed < 0.9)
        parts.push_back(fmt::format("{:.1g}× real time{}", status.speed, status.is_caching ? " until cached" : ""));
    if (parts.empty())
        return status.is_exact || editor.is_playing ? "" : status.is_clean ? "Fitting the shadows" : "Draft";
    return fmt::format("Draft: {}", fmt::join(parts, ", "));
}

void show_badges(EditorState& editor) {
    const PlayerStatus& status = editor.status();
    if (editor.is_live() && badge("live", "Live", palette::accent,
                                  "Changed while it ran, so it may differ from a render. Click, restart or scrub to "
                                  "make it the same again.")) {
        editor.seek(editor.frame());
    }
    if (editor.orbit_camera && badge("view", "Free view", palette::blue, "Click to go back to the scene's camera.")) {
        editor.orbit_camera.reset();
    }
    if (const size_t count = editor.mutes.count();
        count > 0 && badge("mutes", fmt::format("{} muted", count), palette::violet, "Click to unmute all.")) {
        editor.mutes = {};
    }
    if (status.cell_scale > 1) {
        badge("coarse", fmt::format("Coarse grid: cells {:g}× as wide", status.cell_scale), palette::cyan,
              "Volumes are simulated coarsely while you edit. Pause, or play to the end, for the real grid.");
    }
    if (status.catch_up_time) {
        const std::string text = *status.catch_up_time < 0 ? "Warming up" : "Simulating";
        badge("work", fmt::format("{}: {:.1f} s", text, *status.catch_up_time), palette::yellow,
              "On the way to the frame.");
    } else if (const std::string draft_text = draft_badge_text(editor); !draft_text.empty() && status.error.empty()) {
        badge("work", draft_text, palette::faint,
              "Drawn at reduced quality to keep up. Pause to see the frame as it renders.");
    }
    ImGui::NewLine();
}

std::string first_lines(const std::string& text) {
    size_t end = 0;
    for (size_t line = 0; line < max_error_lines && end != std::string::npos; ++line) end = text.find('\n', end + 1);
    if (end == std::string::npos) return text;
    return fmt::format("{}\nand {} more", text.substr(0, end), std::count(&text[end], &text.back(), '\n'));
}

struct Banner {
    std::string title;
    std::string text;
    ImU32 color;
    std::string_view action;
    std::optional<double> progress;
};

/// Returns whether the banner's button was pressed.
bool show_banner(const Banner& banner, float width) {
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float text_width = ImMax(width - px(30) - (banner.action.empty() ? 0 : button_width(banner.action)), px(40));
    // The height is known only after the text is laid out, so the background is drawn later, into a lower channel.
    draw_list.ChannelsSplit(2);
    draw_list.ChannelsSetCurrent(1);
    ImGui::SetCursorScreenPos(corner + ImVec2(px(14), px(10)));
    ImGui::BeginGroup();
    paragraph(banner.title, banner.color, FontStyle::bold, text_width);
    if (!banner.text.empty()) paragraph(first_lines(banner.text), palette::text, FontStyle::regular, text_width);
    if (banner.progress) ImGui::ProgressBar(static_cast<float>(*banner.progress), {text_width - px(8), px(4)}, "");
    ImGui::EndGroup();
    const ImVec2 end(corner.x + width, ImGui::GetItemRectMax().y + px(11));
    bool is_pressed = false;
    if (!banner.action.empty()) {
        ImGui::SetCursorScreenPos({end.x - px(10) - button_width(banner.action), corner.y + px(10)});
        is_pressed = button(banner.action);
    }
    draw_list.ChannelsSetCurrent(0);
    draw_list.AddRectFilled(corner, end, palette::with_alpha(palette::panel, 240), px(6));
    draw_list.AddRect(corner, end, palette::with_alpha(banner.color, 90), px(6), 0, px(1));
    draw_list.ChannelsMerge();
    ImGui::SetCursorScreenPos({corner.x, end.y + px(6)});
    return is_pressed;
}

void show_banners(EditorState& editor, float width) {
    const Document& document = editor.document;
    if (!document.disk_error().empty()) {
        show_banner({"The file has an error. The last good scene plays on.", document.disk_error(), palette::red},
                    width);
    } else if (document.has_conflict()) {
        const Banner conflict{"The file has changed, and there are edits here.",
                              "It was not reloaded. Save will ask before it replaces the file.", palette::yellow,
                              "Reload"};
        if (show_banner(conflict, width)) editor.reload();
    }
    if (!document.edit_error().empty() &&
        show_banner({"This edit is not in effect yet.", document.edit_error(), palette::red, "Undo"}, width)) {
        editor.undo();
    }
    if (!editor.status().error.empty())
        show_banner({"The scene cannot be played.", editor.status().error, palette::red}, width);

    if (const RenderProcess* render = editor.render_process.get(); editor.is_rendering()) {
        const Banner running{"Rendering " + editor.render_path, render->message(), palette::accent, "Stop",
                             render->progress()};
        if (show_banner(running, width)) render->cancel();
    } else if (render != nullptr) {
        const bool succeeded = render->has_succeeded();
        const Banner ended{succeeded ? "Rendered" : "The render did not finish", render->message(),
                           succeeded ? palette::green : palette::red, "Close"};
        if (show_banner(ended, width)) editor.render_process.reset();
    }
}

void draw_toast(const std::string& message, const ImRect& area) {
    const ImVec2 half_size(ImFloor(ImMin(measure_text(message) / 2 + px(15), area.GetWidth() / 2)), px(15));
    const ImVec2 center(ImFloor(area.GetCenter().x), area.Max.y - px(30));
    ImGui::GetWindowDrawList()->AddRectFilled(center - half_size, center + half_size, palette::overlay, half_size.y);
    draw_text({center.x - half_size.x + px(14), center.y}, message, palette::text, FontStyle::regular,
              2 * half_size.x - px(24));
}

}  // namespace

void show_notices(EditorState& editor, const ImRect& area) {
    ImGui::SetCursorScreenPos(area.Min + ImVec2(px(10), px(10)));
    show_badges(editor);
    ImGui::SetCursorScreenPos(area.Min + ImVec2(px(10), px(40)));
    show_banners(editor, ImMin(px(620), area.GetWidth() - px(20)));
    if (!editor.toast().empty()) draw_toast(editor.toast(), area);
}

}  // namespace plume::preview
