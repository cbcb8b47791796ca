#include "preview/ui/layout.h"

#include <GLFW/glfw3.h>

#include "preview/ui/panels/panels.h"

namespace plume::preview {

void Layout::draw(ImTextureID frame, KeyPress key_press) {
    const bool has_prompt = editor_.prompt != Prompt::none;
    const bool has_help = editor_.shows_help;
    const bool has_gallery = editor_.shows_gallery;
    const bool has_menu = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    bool is_typing = ImGui::GetIO().WantTextInput;
    // Ctrl+S and Ctrl+F end text entry first, which commits what was typed.
    if (is_typing && !has_prompt && key_press.has_control && (key_press.key == 'S' || key_press.key == 'F')) {
        ImGui::ClearActiveID();
        is_typing = false;
    }

    editor_.hovered_in_outline.reset();
    viewport_.show(frame, editor_.shows_panels ? show_panels() : ImRect({0, 0}, ImGui::GetIO().DisplaySize));
    if (!ImGui::IsAnyItemActive()) editor_.end_edit();

    // A dropped file closes it from outside.
    if (!has_gallery && ImGui::IsPopupOpen("gallery")) ImGui::ClosePopupToLevel(0, true);

    if (has_prompt) {
        show_prompt(editor_, key_press);
    } else if (has_help) {
        show_help(editor_, key_press);
    } else if (has_gallery) {
        gallery_.show(editor_, key_press);
    } else if (viewport_.is_dragging_object()) {
        if (key_press.key == GLFW_KEY_ESCAPE) viewport_.cancel_drag();
    } else if (has_menu && !is_typing && key_press.key == GLFW_KEY_ESCAPE) {
        ImGui::ClosePopupsExceptModals();
    } else if (!is_typing) {
        handle_shortcut(editor_, key_press);
    }
}

ImRect Layout::show_panels() {
    const ImVec2 end = ImGui::GetIO().DisplaySize;
    const float border = px(1);
    const float top = px(40);
    const float left = end.x >= px(1100) ? px(200) : 0;  // a small window has no room for the outline
    const float right = end.x - ImMin(px(372), ImFloor(0.5F * end.x));
    const float stats_top = end.y - px(24);
    const float timeline_top = stats_top - px(56);
    const float bottom = ImMax(timeline_top - (editor_.shows_retime ? px(176) : 0), top + 1);

    show_toolbar(editor_, {0, 0, end.x, top});
    if (left > 0) show_outline(editor_, {0, top + border, left, timeline_top - border});
    show_inspector(editor_, {right, top + border, end.x, end.y});
    if (bottom < timeline_top - border)
        show_retime(editor_, {left + border, bottom, right - border, timeline_top - border});
    show_timeline(editor_, {0, timeline_top, right - border, stats_top});
    show_stats_bar(editor_, {0, stats_top, right - border, end.y});
    return {left, top, right, bottom};
}

}  // namespace plume::preview
