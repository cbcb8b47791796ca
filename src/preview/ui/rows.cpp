#include "preview/ui/rows.h"

#include "preview/ui/widgets.h"
#include "scene/describe.h"

namespace plume::preview {
namespace {

constexpr float label_share = 0.39F;
constexpr float gutter_points = 14;
constexpr float small_button_points = 18;

float field_start() {
    return ImFloor(label_share * ImGui::GetWindowWidth());
}

float field_end() {
    return ImGui::GetContentRegionMax().x - px(small_button_points + 2);
}

/// Returns whether the label was clicked.
bool draw_label(const Caption& caption, std::optional<bool> is_open) {
    const float actions = static_cast<float>(caption.actions.size()) * px(small_button_points);
    const float width = ImMax(field_start() - ImGui::GetCursorPosX() - actions - px(2), 1.F);
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetFrameHeight() / 2);
    const bool is_clicked = ImGui::InvisibleButton("label", {width, ImGui::GetFrameHeight()});
    const ImU32 color = ImGui::IsItemHovered() || is_open.value_or(false) ? ink::text : ink::label;
    if (is_open) draw_icon(*is_open ? Icon::open : Icon::closed, left + ImVec2(px(5), 0), ink::faint);
    draw_text(left + ImVec2(px(gutter_points), 0), caption.label, color, Face::regular, width - px(gutter_points));
    if (wants_tip()) {
        const std::string limits = caption.limits ? describe(*caption.limits) : "";
        tip(caption.about, caption.path + (caption.path.empty() || limits.empty() ? "" : "\n") + limits);
    }
    for (const Caption::Action& action : caption.actions) {
        ImGui::SameLine(0, 0);
        *action.is_pressed = icon_button(action.icon, action.help, ink::faint, px(small_button_points));
    }
    ImGui::SameLine(field_start());
    return is_clicked;
}

}  // namespace

void begin_row(const Caption& caption) {
    draw_label(caption, std::nullopt);
}

bool begin_fold(const Caption& caption, bool starts_open) {
    const bool was_open = ImGui::GetStateStorage()->GetBool(ImGui::GetID("open"), starts_open);
    if (draw_label(caption, was_open)) set_fold(!was_open);
    return was_open;
}

void set_fold(bool is_open) {
    ImGui::GetStateStorage()->SetBool(ImGui::GetID("open"), is_open);
}

float field_width() {
    return ImMax(field_end() - ImGui::GetCursorPosX(), px(30));
}

void go_to_row_end() {
    ImGui::SameLine(field_end() + px(2));
}

void remark(std::string_view text) {
    const ImVec2 size(field_width(), ImGui::GetFrameHeight());
    draw_text(ImGui::GetCursorScreenPos() + ImVec2(px(7), size.y / 2), text, ink::faint, Face::regular, size.x - px(7));
    ImGui::Dummy(size);
}

Nest::Nest() : top_(ImGui::GetCursorScreenPos() + ImVec2(px(4), 0)) {
    ImGui::Indent();
}

Nest::~Nest() {
    ImGui::Unindent();
    const float bottom = ImGui::GetCursorScreenPos().y - ImGui::GetStyle().ItemSpacing.y;
    if (bottom > top_.y) ImGui::GetWindowDrawList()->AddRectFilled(top_, {top_.x + px(1), bottom}, ink::rule);
}

}  // namespace plume::preview
