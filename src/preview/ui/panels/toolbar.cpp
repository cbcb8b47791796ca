#include <fmt/core.h>

#include "preview/editor/object_commands.h"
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
    tooltip(document.file().empty() ? "It has no file yet. Save makes one." : document.file().string(),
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

void show_tools(EditorState& editor) {
    for (const auto& [tool, icon, help] : {std::tuple(Tool::move, Icon::move, "Move (M)"),
                                           {Tool::turn, Icon::turn, "Turn (T)"},
                                           {Tool::scale, Icon::scale, "Scale (E)"}}) {
        if (icon_toggle(icon, help, editor.tool == tool)) editor.tool = tool;
        ImGui::SameLine(0, px(2));
    }
    if (icon_toggle(Icon::snap, "Snap (N). Ctrl does the opposite while it is held.", editor.snaps))
        editor.snaps = !editor.snaps;
}

/// Begins a popup under its button. If it returns true, call `ImGui::EndPopup`.
bool begin_menu(const char* label, bool is_lit) {
    if (button(label, is_lit ? ButtonStyle::highlighted : ButtonStyle::flat)) ImGui::OpenPopup(label);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + px(4)});
    return ImGui::BeginPopup(label);
}

void show_overlay_menu(EditorState& editor) {
    if (!begin_menu("Overlays", std::ranges::count(editor.overlays, true) > 0)) return;
    for (size_t index = 0; index < overlay_names.size(); ++index) {
        if (ImGui::MenuItem(overlay_names[index].data(), std::to_string(index + 1).c_str(), editor.overlays[index]))
            editor.overlays[index] = !editor.overlays[index];
    }
    ImGui::Separator();
    for (size_t index = 0; index < slice_field_names.size(); ++index) {
        const auto field = static_cast<SliceField>(index);
        if (!ImGui::MenuItem(fmt::format("Slice: {}", slice_field_names[index]).c_str(), nullptr,
                             editor.slice_field == field))
            continue;
        editor.slice_field = field;
        editor.overlays[static_cast<size_t>(Overlay::slice)] = true;
    }
    ImGui::EndPopup();
}

void show_view_menu(EditorState& editor) {
    if (!begin_menu("View", false)) return;
    if (ImGui::MenuItem("Through the camera", "0", !editor.orbit_camera)) editor.orbit_camera.reset();
    if (ImGui::MenuItem("From the side", "X")) editor.ensure_orbit_camera().look_along(0);
    if (ImGui::MenuItem("From above", "Y")) editor.ensure_orbit_camera().look_along(1);
    if (ImGui::MenuItem("From the front", "Z")) editor.ensure_orbit_camera().look_along(2);
    if (ImGui::MenuItem("Frame the selection", "V")) frame_selection(editor);
    ImGui::Separator();
    if (ImGui::MenuItem("Use this view as the camera", "C", false, editor.orbit_camera.has_value()))
        editor.use_view_as_camera();
    ImGui::EndPopup();
}

}  // namespace

void show_toolbar(EditorState& editor, const ImRect& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding + ImVec2(0, px(2)));
    begin_panel("toolbar", area, {px(12), ImFloor((area.GetHeight() - ImGui::GetFrameHeight()) / 2)});

    show_name(editor.document);
    ImGui::SameLine();
    show_undo_redo(editor);
    draw_separator();
    if (button("Add")) editor.shows_gallery = true;
    tooltip("An effect of the library, or a plain object (A)");
    if (area.GetWidth() > px(820)) {
        draw_separator();
        show_tools(editor);
    }
    if (area.GetWidth() > px(620)) {
        draw_separator();
        show_view_menu(editor);
        ImGui::SameLine(0, px(2));
        show_overlay_menu(editor);
    }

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
