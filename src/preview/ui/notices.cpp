#include <fmt/format.h>

#include <algorithm>

#include "preview/ui/panels.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

constexpr size_t most_error_lines = 5;

/// Draws a small status label, and returns whether it was clicked.
bool badge(const char* id, const std::string& text, ImU32 color, std::string_view help) {
    const ImVec2 size(ImFloor(width_of(text, Face::small)) + px(28), px(22));
    const bool is_clicked = ImGui::InvisibleButton(id, size);
    const ImVec2 corner = ImGui::GetItemRectMin();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, corner + size, ink::veil, size.y);
    list.AddCircleFilled(corner + ImVec2(px(11), size.y / 2), px(3), color);
    draw_text(corner + ImVec2(px(19), size.y / 2), text, ink::text, Face::small);
    tip(help);
    ImGui::SameLine();
    return is_clicked;
}

/// Says how the image falls short of an exact frame. Empty if it does not.
std::string shortfall_of(const Studio& studio) {
    const Status& status = studio.status();
    std::vector<std::string> parts;
    if (status.scale < 1) parts.push_back(fmt::format("{:.0f}% resolution", 100 * status.scale));
    if (status.one_in > 1) parts.push_back(fmt::format("1 in {} particles", status.one_in));
    if (studio.is_playing && status.speed < 0.9) parts.push_back(fmt::format("{:.1f}× real time", status.speed));
    if (parts.empty()) return status.is_exact || studio.is_playing ? "" : "Draft";
    return fmt::format("Draft: {}", fmt::join(parts, ", "));
}

void show_badges(Studio& studio) {
    const Status& status = studio.status();
    if (studio.is_live() && badge("live", "Live", ink::accent,
                                  "Changed while it ran, so it may differ from a render. Click, restart or scrub to "
                                  "make it the same again.")) {
        studio.seek(studio.frame());
    }
    if (studio.viewpoint && badge("view", "Free view", ink::blue, "Click to go back to the scene's camera.")) {
        studio.viewpoint.reset();
    }
    if (const size_t count = studio.mutes.count();
        count > 0 && badge("mutes", fmt::format("{} muted", count), ink::violet, "Click to unmute all.")) {
        studio.mutes = {};
    }
    if (status.catching_up) {
        const std::string text = *status.catching_up < 0 ? "Warming up" : "Simulating";
        badge("work", fmt::format("{}: {:.1f} s", text, *status.catching_up), ink::yellow, "On the way to the frame.");
    } else if (const std::string shortfall = shortfall_of(studio); !shortfall.empty() && status.error.empty()) {
        badge("work", shortfall, ink::faint, "Drawn at reduced quality to keep up. Pause to see the frame as it renders.");
    }
    ImGui::NewLine();
}

std::string first_lines(const std::string& text) {
    size_t end = 0;
    for (size_t line = 0; line < most_error_lines && end != std::string::npos; ++line) end = text.find('\n', end + 1);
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
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float text_width = ImMax(width - px(30) - (banner.action.empty() ? 0 : button_width(banner.action)), px(40));
    // The height is known only after the text is laid out, so the background is drawn later, into a lower channel.
    list.ChannelsSplit(2);
    list.ChannelsSetCurrent(1);
    ImGui::SetCursorScreenPos(corner + ImVec2(px(14), px(10)));
    ImGui::BeginGroup();
    paragraph(banner.title, banner.color, Face::strong, text_width);
    if (!banner.text.empty()) paragraph(first_lines(banner.text), ink::text, Face::regular, text_width);
    if (banner.progress) ImGui::ProgressBar(static_cast<float>(*banner.progress), {text_width - px(8), px(4)}, "");
    ImGui::EndGroup();
    const ImVec2 end(corner.x + width, ImGui::GetItemRectMax().y + px(11));
    bool is_pressed = false;
    if (!banner.action.empty()) {
        ImGui::SetCursorScreenPos({end.x - px(10) - button_width(banner.action), corner.y + px(10)});
        is_pressed = button(banner.action);
    }
    list.ChannelsSetCurrent(0);
    list.AddRectFilled(corner, end, ink::faded(ink::panel, 240), px(6));
    list.AddRect(corner, end, ink::faded(banner.color, 90), px(6), 0, px(1));
    list.ChannelsMerge();
    ImGui::SetCursorScreenPos({corner.x, end.y + px(6)});
    return is_pressed;
}

void show_banners(Studio& studio, float width) {
    const Document& document = studio.document;
    if (!document.disk_error().empty()) {
        show_banner({"The file has an error. The last good scene plays on.", document.disk_error(), ink::red}, width);
    } else if (document.is_in_conflict()) {
        const Banner conflict{"The file has changed, and there are edits here.",
                              "It was not reloaded. Save will ask before it replaces the file.", ink::yellow, "Reload"};
        if (show_banner(conflict, width)) studio.reload();
    }
    if (!document.edit_error().empty() &&
        show_banner({"This edit is not in effect yet.", document.edit_error(), ink::red, "Undo"}, width)) {
        studio.undo();
    }
    if (!studio.status().error.empty())
        show_banner({"The scene cannot be played.", studio.status().error, ink::red}, width);

    if (const RenderProcess* render = studio.render.get(); studio.is_rendering()) {
        const Banner running{"Rendering " + studio.render_path, render->message(), ink::accent, "Stop",
                             render->progress()};
        if (show_banner(running, width)) render->cancel();
    } else if (render != nullptr) {
        const bool is_good = render->has_succeeded();
        const Banner ended{is_good ? "Rendered" : "The render did not finish", render->message(),
                           is_good ? ink::green : ink::red, "Close"};
        if (show_banner(ended, width)) studio.render.reset();
    }
}

void show_line(const std::string& line, const ImRect& area) {
    const ImVec2 half(ImFloor(ImMin(width_of(line) / 2 + px(15), area.GetWidth() / 2)), px(15));
    const ImVec2 middle(ImFloor(area.GetCenter().x), area.Max.y - px(30));
    ImGui::GetWindowDrawList()->AddRectFilled(middle - half, middle + half, ink::veil, half.y);
    draw_text({middle.x - half.x + px(14), middle.y}, line, ink::text, Face::regular, 2 * half.x - px(24));
}

}  // namespace

void show_notices(Studio& studio, const ImRect& area) {
    ImGui::SetCursorScreenPos(area.Min + ImVec2(px(10), px(10)));
    show_badges(studio);
    ImGui::SetCursorScreenPos(area.Min + ImVec2(px(10), px(40)));
    show_banners(studio, ImMin(px(620), area.GetWidth() - px(20)));
    if (!studio.said().empty()) show_line(studio.said(), area);
}

}  // namespace plume::preview
