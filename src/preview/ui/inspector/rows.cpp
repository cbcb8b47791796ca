#include "preview/ui/inspector/rows.h"

#include "preview/ui/widgets/widgets.h"
#include "scene/describe.h"

namespace plume::preview {
namespace {

constexpr float label_width_fraction = 0.39F;
constexpr float gutter_points = 14;
constexpr float small_button_points = 18;

float field_start() {
    return ImFloor(label_width_fraction * ImGui::GetWindowWidth());
}

float field_end() {
    return ImGui::GetContentRegionMax().x - px(small_button_points + 2);
}

/// Returns whether the label was clicked.
bool draw_label(const RowLabel& row, std::optional<bool> is_open) {
    const float actions = static_cast<float>(row.actions.size()) * px(small_button_points);
    const float width = ImMax(field_start() - ImGui::GetCursorPosX() - actions - px(2), 1.F);
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetFrameHeight() / 2);
    const bool is_clicked = ImGui::InvisibleButton("label", {width, ImGui::GetFrameHeight()});
    const ImU32 color = ImGui::IsItemHovered() || is_open.value_or(false) ? palette::text : palette::label;
    if (is_open) draw_icon(*is_open ? Icon::expanded : Icon::collapsed, left + ImVec2(px(5), 0), palette::faint);
    draw_text(left + ImVec2(px(gutter_points), 0), row.label, color, FontStyle::regular, width - px(gutter_points));
    if (wants_tooltip()) {
        const std::string limits = row.limits ? describe(*row.limits) : "";
        tooltip(row.description, row.path + (row.path.empty() || limits.empty() ? "" : "\n") + limits);
    }
    for (const RowLabel::Action& action : row.actions) {
        ImGui::SameLine(0, 0);
        *action.is_pressed = icon_button(action.icon, action.help, action.color, px(small_button_points));
    }
    ImGui::SameLine(field_start());
    return is_clicked;
}

}  // namespace

void begin_row(const RowLabel& row) {
    draw_label(row, std::nullopt);
}

bool begin_collapsible_row(const RowLabel& row, bool starts_open) {
    const bool was_open = ImGui::GetStateStorage()->GetBool(ImGui::GetID("open"), starts_open);
    if (draw_label(row, was_open)) set_row_expanded(!was_open);
    return was_open;
}

void set_row_expanded(bool is_open) {
    ImGui::GetStateStorage()->SetBool(ImGui::GetID("open"), is_open);
}

float field_width() {
    return ImMax(field_end() - ImGui::GetCursorPosX(), px(30));
}

void go_to_row_end() {
    ImGui::SameLine(field_end() + px(2));
}

void hint_text(std::string_view text) {
    const ImVec2 size(field_width(), ImGui::GetFrameHeight());
    draw_text(ImGui::GetCursorScreenPos() + ImVec2(px(7), size.y / 2), text, palette::faint, FontStyle::regular,
              size.x - px(7));
    ImGui::Dummy(size);
}

ScopedIndent::ScopedIndent() : top_(ImGui::GetCursorScreenPos() + ImVec2(px(4), 0)) {
    ImGui::Indent();
}

ScopedIndent::~ScopedIndent() {
    ImGui::Unindent();
    const float bottom = ImGui::GetCursorScreenPos().y - ImGui::GetStyle().ItemSpacing.y;
    if (bottom > top_.y) ImGui::GetWindowDrawList()->AddRectFilled(top_, {top_.x + px(1), bottom}, palette::separator);
}

}  // namespace plume::preview
