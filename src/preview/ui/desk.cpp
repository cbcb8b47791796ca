#include "preview/ui/desk.h"

#include <GLFW/glfw3.h>

#include "preview/ui/panels.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

constexpr double seconds_to_settle = 0.15;

/// The largest rectangle with the frame's aspect ratio that fits in `area`, centred and on whole pixels.
ImRect fitted_picture(Size frame, const ImRect& area) {
    const ImVec2 own(static_cast<float>(frame.width), static_cast<float>(frame.height));
    const float zoom = ImMin(area.GetWidth() / own.x, area.GetHeight() / own.y);
    const ImVec2 size = ImMax(ImFloor(own * zoom + ImVec2(0.5F, 0.5F)), {1, 1});
    const ImVec2 corner = ImFloor(area.GetCenter() - size / 2);
    return {corner, corner + size};
}

bool is_dragging() {
    return ImGui::IsAnyItemActive() &&
           (ImGui::IsMouseDragging(0) || ImGui::IsMouseDragging(1) || ImGui::IsMouseDragging(2));
}

}  // namespace

void Desk::lay_out(Chord chord) {
    const bool is_asking = studio_.question != Question::none;
    const bool is_helping = studio_.shows_help && !is_asking;
    const bool has_menu = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    bool is_typing = ImGui::GetIO().WantTextInput;
    // Ctrl+S and Ctrl+F end text entry first, which commits what was typed.
    if (is_typing && !is_asking && chord.has_control && (chord.key == 'S' || chord.key == 'F')) {
        ImGui::ClearActiveID();
        is_typing = false;
    }

    const ImRect window({0, 0}, ImGui::GetIO().DisplaySize);
    show_stage(studio_.shows_panels ? show_panels() : window);
    if (!ImGui::IsAnyItemActive()) studio_.document.finish_edit();

    if (is_asking) {
        show_question(studio_, chord);
    } else if (is_helping) {
        show_help(studio_, chord);
    } else if (has_menu && !is_typing && chord.key == GLFW_KEY_ESCAPE) {
        ImGui::ClosePopupsExceptModals();
    } else if (!is_typing) {
        obey_shortcut(studio_, chord);
    }
}

bool Desk::is_adjusting() const {
    return is_dragging() || (since_zoom_ && since_zoom_->seconds() < seconds_to_settle);
}

ImRect Desk::show_panels() {
    const ImVec2 end = ImGui::GetIO().DisplaySize;
    const float line = px(1);
    const float top = px(40);
    const float right = end.x - ImMin(px(372), ImFloor(0.5F * end.x));
    const float figures = end.y - px(24);
    const float bottom = figures - px(38);
    show_toolbar(studio_, {0, 0, end.x, top});
    show_inspector(studio_, {right, top + line, end.x, end.y});
    show_timeline(studio_, {0, bottom, right - line, figures});
    show_figures(studio_, {0, figures, right - line, end.y});
    return {0, top, right, ImMax(bottom, top + 1)};
}

void Desk::show_stage(const ImRect& area) {
    const ImRect picture = fitted_picture(studio_.document.scene()->output.size, area);
    follow_size({static_cast<int>(picture.GetWidth()), static_cast<int>(picture.GetHeight())});
    begin_panel("viewport", area, {0, 0}, ImGuiWindowFlags_NoBackground);
    if (studio_.shows_alpha()) {
        ImGui::RenderColorRectWithAlphaCheckerboard(ImGui::GetWindowDrawList(), picture.Min, picture.Max,
                                                    ink::faded(ink::backdrop, 200), px(16), {0, 0});
    }
    ImGui::GetWindowDrawList()->AddImage(picture_, picture.Min, picture.Max);
    overlays_.draw(studio_, picture);
    show_notices(studio_, area);
    // Last, since the first item under the mouse gets the click.
    ImGui::SetCursorScreenPos(area.Min);
    ImGui::InvisibleButton("image", area.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
    steer(picture);
    ImGui::End();
}

void Desk::steer(const ImRect& picture) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        studio_.grab_view().zoom(io.MouseWheel);
        since_zoom_.emplace();
    }
    const Vec2 drag = Vec2(io.MouseDelta.x, io.MouseDelta.y) / double{picture.GetHeight()};
    if (!ImGui::IsItemActive() || !is_dragging() || drag == Vec2(0.0)) return;
    io.MouseDown[0] && !io.KeyShift ? studio_.grab_view().orbit(drag) : studio_.grab_view().pan(drag);
}

void Desk::follow_size(Size size) {
    if (std::exchange(wanted_size_, size) != size) since_resize_.lap();
    if (picture_size_.area() == 0 || since_resize_.seconds() > seconds_to_settle) picture_size_ = size;
}

}  // namespace plume::preview
