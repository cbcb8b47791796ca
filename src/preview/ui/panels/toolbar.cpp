#include <fmt/core.h>

#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

void draw_separator() {
    ImGui::SameLine(0, px(10));
    const ImVec2 top = ImGui::GetCursorScreenPos() + ImVec2(0, px(4));
    ImGui::GetWindowDrawList()->AddRectFilled(top, top + ImVec2(px(1), ImGui::GetFrameHeight() - px(8)),
                                              palette::hover);
    ImGui::SameLine(0, px(21));
}

void show_name(const Document& document) {
    const std::string name = document.name();
    const ImVec2 size(ImMin(measure_text(name, FontStyle::bold), px(180)) + px(14), ImGui::GetFrameHeight());
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(0, size.y / 2);
    ImGui::InvisibleButton("name", size);
    draw_text(left, name, palette::text, FontStyle::bold, px(180));
    if (document.is_modified()) {
        ImGui::GetWindowDrawList()->AddCircleFilled(left + ImVec2(size.x - px(5), 0), px(3), palette::accent);
    }
    tooltip(document.file().empty() ? "A bundled scene. Save makes a file of it." : document.file().string(),
            document.scene()->description);
}

void show_undo_redo(EditorState& editor) {
    ImGui::BeginDisabled(!editor.document.can_undo());
    if (icon_button(Icon::undo, "Undo (Ctrl+Z)", palette::text)) editor.undo();
    ImGui::EndDisabled();
    ImGui::SameLine(0, px(2));
    ImGui::BeginDisabled(!editor.document.can_redo());
    if (icon_button(Icon::redo, "Redo (Ctrl+Shift+Z)", palette::text)) editor.redo();
    ImGui::EndDisabled();
}

void show_overlay_toggles(EditorState::OverlayToggles& overlays) {
    const auto toggle_button = [](std::string_view label, bool& is_on, std::string_view help) {
        if (button(label, is_on ? ButtonStyle::highlighted : ButtonStyle::flat)) is_on = !is_on;
        tooltip(help);
    };
    toggle_button("Emitters", overlays.emitters, "Outline the emitters (1)");
    ImGui::SameLine(0, px(2));
    toggle_button("Colliders", overlays.colliders, "Outline the colliders (2)");
    ImGui::SameLine(0, px(2));
    toggle_button("Wind", overlays.wind, "Show the air that the open emitter feels (3)");
}

}  // namespace

void show_toolbar(EditorState& editor, const ImRect& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding + ImVec2(0, px(2)));
    begin_panel("toolbar", area, {px(12), ImFloor((area.GetHeight() - ImGui::GetFrameHeight()) / 2)});
    const bool is_wide = area.GetWidth() > px(900);
    show_name(editor.document);
    ImGui::SameLine();
    show_undo_redo(editor);
    if (area.GetWidth() > px(700)) {
        draw_separator();
        show_overlay_toggles(editor.overlays);
    }
    draw_separator();
    ImGui::BeginDisabled(!editor.orbit_camera);
    if (button(is_wide ? "Use this view as the camera" : "Use view", ButtonStyle::flat)) editor.use_view_as_camera();
    tooltip("Write the view that you have dragged to into the scene (C)");
    ImGui::EndDisabled();

    const float width = button_width("Help") + button_width("Save") + px(76) + 2 * px(6);
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImMax(ImGui::GetCursorPosX(), area.GetWidth() - px(10) - width));
    if (button("Help", ButtonStyle::flat)) editor.shows_help = true;
    tooltip("The keys and the mouse (H)");
    ImGui::SameLine();
    if (button("Save", editor.document.is_modified() ? ButtonStyle::highlighted : ButtonStyle::normal)) editor.save();
    tooltip("Write the edited values into the scene's file (Ctrl+S)");
    ImGui::SameLine();
    if (button("Render", ButtonStyle::primary, px(76))) editor.prompt_render();
    tooltip("Render the scene offscreen, with its edits (Ctrl+R)");
    ImGui::End();
    ImGui::PopStyleVar();
}

}  // namespace plume::preview
