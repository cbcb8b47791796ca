#include "preview/ui/widgets/widgets.h"

#include <utility>

namespace plume::preview {
namespace {

constexpr float tooltip_delay_seconds = 0.35F;

ImRect last_item() {
    return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

void fill_item(ImU32 color) {
    const ImRect item = last_item();
    ImGui::GetWindowDrawList()->AddRectFilled(item.Min, item.Max, ImGui::GetColorU32(color), px(4));
}

void label_item(std::string_view label, ImU32 color, FontStyle font_style) {
    const ImVec2 center = last_item().GetCenter();
    draw_text({center.x - measure_text(label, font_style) / 2, center.y}, label, color, font_style);
}

}  // namespace

void begin_panel(const char* name, const ImRect& area, ImVec2 padding, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(area.Min);
    ImGui::SetNextWindowSize(area.GetSize());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
}

bool begin_dialog(const char* name) {
    const ImVec2 display_size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(display_size / 2, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({0, 0}, display_size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(22), px(20)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(10));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, px(1));
    const bool is_open = ImGui::BeginPopupModal(
        name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(3);
    if (!is_open) return false;
    GImGui->DimBgRatio = 1;  // Skips the fade-in, which would need extra redraws.
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(10)});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding + ImVec2(px(1), px(3)));
    return true;
}

void end_dialog() {
    ImGui::PopStyleVar(2);
    ImGui::EndPopup();
}

float measure_text(std::string_view text, FontStyle font_style) {
    if (text.empty()) return 0;
    return font(font_style)
        ->CalcTextSizeA(font(font_style)->FontSize, FLT_MAX, 0, text.data(), text.data() + text.size())
        .x;
}

void draw_text(ImVec2 left_center, std::string_view text, ImU32 color, FontStyle font_style, float max_width) {
    const ImFont* typeface = font(font_style);
    std::string clipped(text);
    if (measure_text(text, font_style) > max_width) {
        const char* end = nullptr;
        const float available_width = ImMax(max_width - measure_text("…", font_style), 1.F);
        typeface->CalcTextSizeA(typeface->FontSize, available_width, 0, text.data(), text.data() + text.size(), &end);
        clipped = std::string(text.data(), end) + "…";
    }
    const ImVec2 corner = ImFloor(left_center - ImVec2(0, typeface->FontSize / 2));
    ImGui::GetWindowDrawList()->AddText(typeface, typeface->FontSize, corner, ImGui::GetColorU32(color),
                                        clipped.c_str());
}

void paragraph(std::string_view text, ImU32 color, FontStyle font_style, float wrap_width) {
    ImGui::PushFont(font(font_style));
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushTextWrapPos(wrap_width > 0 ? ImGui::GetCursorPosX() + wrap_width : -1);
    ImGui::TextUnformatted(std::string(text).c_str());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

bool wants_tooltip() {
    return ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsAnyItemActive() &&
           GImGui->HoveredIdNotActiveTimer > tooltip_delay_seconds;
}

void tooltip(std::string_view text, std::string_view detail) {
    if (text.empty() || !wants_tooltip()) return;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
    ImGui::BeginTooltip();
    std::string plain(text);
    std::erase(plain, '`');
    paragraph(plain, palette::text, FontStyle::regular, px(330));
    if (!detail.empty()) paragraph(detail, palette::label, FontStyle::small, px(330));
    ImGui::EndTooltip();
    ImGui::PopStyleVar(2);
}

float button_width(std::string_view label) {
    return ImFloor(measure_text(label) + px(20));
}

bool button(std::string_view label, ButtonStyle button_style, float width) {
    const ImVec2 size(width > 0 ? width : button_width(label), ImGui::GetFrameHeight());
    const bool is_pressed = ImGui::InvisibleButton(std::string(label).c_str(), size);
    const bool is_hovered = ImGui::IsItemHovered();
    switch (button_style) {
        case ButtonStyle::flat:
            fill_item(is_hovered ? palette::field : 0);
            label_item(label, is_hovered ? palette::text : palette::label, FontStyle::regular);
            break;
        case ButtonStyle::normal:
            fill_item(is_hovered ? palette::hover : palette::field);
            label_item(label, palette::text, FontStyle::regular);
            break;
        case ButtonStyle::highlighted:
            fill_item(palette::with_alpha(palette::accent, is_hovered ? 60 : 36));
            label_item(label, palette::accent, FontStyle::regular);
            break;
        case ButtonStyle::primary:
            fill_item(is_hovered ? palette::rgb(0xffab6e) : palette::accent);
            label_item(label, palette::rgb(0x1f1004), FontStyle::bold);
    }
    return is_pressed;
}

bool icon_button(Icon icon, std::string_view help, ImU32 color, float side) {
    const float height = ImGui::GetFrameHeight();
    ImGui::PushID(help.data(), help.data() + help.size());
    const bool is_pressed = ImGui::InvisibleButton("icon", {side > 0 ? side : height, height});
    ImGui::PopID();
    const bool is_hovered = ImGui::IsItemHovered();
    if (is_hovered) fill_item(palette::hover);
    draw_icon(icon, last_item().GetCenter(), is_hovered && color != palette::accent ? palette::text : color);
    tooltip(help);
    return is_pressed;
}

bool icon_toggle(Icon icon, std::string_view help, bool is_on) {
    const bool is_pressed = icon_button(icon, help, is_on ? palette::accent : palette::label);
    if (is_on) fill_item(palette::with_alpha(palette::accent, 36));
    return is_pressed;
}

bool chip(std::string_view label, bool is_first, bool is_highlighted) {
    const ImVec2 size(ImFloor(measure_text(label, FontStyle::small) + px(14)), px(20));
    const float line_start = is_first ? 0 : widget_state<float>(0);
    if (is_first) widget_state<float>(0) = ImGui::GetCursorPosX();
    if (!is_first) ImGui::SameLine(0, px(4));
    if (!is_first && ImGui::GetContentRegionAvail().x < size.x) {
        ImGui::NewLine();
        ImGui::SetCursorPosX(line_start);
    }
    const bool is_pressed = ImGui::InvisibleButton(std::string(label).c_str(), size);
    const bool is_hovered = ImGui::IsItemHovered();
    const ImRect item = last_item();
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    if (is_highlighted || is_hovered)
        draw_list.AddRectFilled(item.Min, item.Max,
                                is_highlighted ? palette::with_alpha(palette::accent, 36) : palette::field, size.y);
    if (!is_highlighted) draw_list.AddRect(item.Min, item.Max, palette::hover, size.y, 0, px(1));
    label_item(label, is_highlighted ? palette::accent : (is_hovered ? palette::text : palette::faint),
               FontStyle::small);
    return is_pressed;
}

bool combo_box(std::span<const std::string_view> names, size_t& selected, float width) {
    if (ImGui::InvisibleButton("choice", {ImMax(width, 1.F), ImGui::GetFrameHeight()})) ImGui::OpenPopup("names");
    const ImRect item = last_item();
    fill_item(ImGui::IsItemHovered() ? palette::hover : palette::field);
    draw_text({item.Min.x + px(7), item.GetCenter().y}, names[selected], palette::text, FontStyle::regular,
              width - px(26));
    draw_icon(Icon::expanded, {item.Max.x - px(11), item.GetCenter().y}, palette::faint);

    const size_t before = selected;
    ImGui::SetNextWindowSizeConstraints({width, 0}, {FLT_MAX, FLT_MAX});
    const float height = static_cast<float>(names.size()) * ImGui::GetTextLineHeightWithSpacing() + px(16);
    const bool fits_below = item.Max.y + height < ImGui::GetIO().DisplaySize.y;
    ImGui::SetNextWindowPos(fits_below ? item.GetBL() : item.Min, ImGuiCond_Always, {0, fits_below ? 0.F : 1.F});
    if (ImGui::BeginPopup("names")) {
        for (size_t index = 0; index < names.size(); ++index) {
            if (ImGui::Selectable(std::string(names[index]).c_str(), index == before)) selected = index;
        }
        ImGui::EndPopup();
    }
    return selected != before;
}

}  // namespace plume::preview
