#include "preview/ui/layout.h"

#include <GLFW/glfw3.h>

#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

constexpr double debounce_seconds = 0.15;

/// The largest rectangle with the frame's aspect ratio that fits in `area`, centred and on whole pixels.
ImRect fit_image_rect(Size frame, const ImRect& area) {
    const ImVec2 frame_size(static_cast<float>(frame.width), static_cast<float>(frame.height));
    const float zoom = ImMin(area.GetWidth() / frame_size.x, area.GetHeight() / frame_size.y);
    const ImVec2 size = ImMax(ImFloor(frame_size * zoom + ImVec2(0.5F, 0.5F)), {1, 1});
    const ImVec2 corner = ImFloor(area.GetCenter() - size / 2);
    return {corner, corner + size};
}

bool is_dragging() {
    return ImGui::IsAnyItemActive() &&
           (ImGui::IsMouseDragging(0) || ImGui::IsMouseDragging(1) || ImGui::IsMouseDragging(2));
}

}  // namespace

void Layout::draw(KeyPress key_press) {
    const bool has_prompt = editor_.prompt != Prompt::none;
    const bool has_help = editor_.shows_help && !has_prompt;
    const bool has_menu = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    bool is_typing = ImGui::GetIO().WantTextInput;
    // Ctrl+S and Ctrl+F end text entry first, which commits what was typed.
    if (is_typing && !has_prompt && key_press.has_control && (key_press.key == 'S' || key_press.key == 'F')) {
        ImGui::ClearActiveID();
        is_typing = false;
    }

    const ImRect window({0, 0}, ImGui::GetIO().DisplaySize);
    show_viewport(editor_.shows_panels ? show_panels() : window);
    if (!ImGui::IsAnyItemActive()) editor_.document.end_edit();

    if (has_prompt) {
        show_prompt(editor_, key_press);
    } else if (has_help) {
        show_help(editor_, key_press);
    } else if (has_menu && !is_typing && key_press.key == GLFW_KEY_ESCAPE) {
        ImGui::ClosePopupsExceptModals();
    } else if (!is_typing) {
        handle_shortcut(editor_, key_press);
    }
}

bool Layout::is_interacting() const {
    return is_dragging() || (since_zoom_ && since_zoom_->seconds() < debounce_seconds);
}

ImRect Layout::show_panels() {
    const ImVec2 end = ImGui::GetIO().DisplaySize;
    const float border = px(1);
    const float top = px(40);
    const float right = end.x - ImMin(px(372), ImFloor(0.5F * end.x));
    const float stats_top = end.y - px(24);
    const float bottom = stats_top - px(38);
    show_toolbar(editor_, {0, 0, end.x, top});
    show_inspector(editor_, {right, top + border, end.x, end.y});
    show_timeline(editor_, {0, bottom, right - border, stats_top});
    show_stats_bar(editor_, {0, stats_top, right - border, end.y});
    return {0, top, right, ImMax(bottom, top + 1)};
}

void Layout::show_viewport(const ImRect& area) {
    const ImRect image_rect = fit_image_rect(editor_.document.scene()->output.size, area);
    debounce_resize({static_cast<int>(image_rect.GetWidth()), static_cast<int>(image_rect.GetHeight())});
    begin_panel("viewport", area, {0, 0}, ImGuiWindowFlags_NoBackground);
    if (editor_.shows_alpha()) {
        ImGui::RenderColorRectWithAlphaCheckerboard(ImGui::GetWindowDrawList(), image_rect.Min, image_rect.Max,
                                                    palette::with_alpha(palette::background, 200), px(16), {0, 0});
    }
    ImGui::GetWindowDrawList()->AddImage(texture_, image_rect.Min, image_rect.Max);
    overlays_.draw(editor_, image_rect);
    show_notices(editor_, area);
    // Last, since the first item under the mouse gets the click.
    ImGui::SetCursorScreenPos(area.Min);
    ImGui::InvisibleButton("image", area.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
    handle_camera_input(image_rect);
    ImGui::End();
}

void Layout::handle_camera_input(const ImRect& image_rect) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        editor_.ensure_orbit_camera().zoom(io.MouseWheel);
        since_zoom_.emplace();
    }
    const Vec2 drag = Vec2(io.MouseDelta.x, io.MouseDelta.y) / double{image_rect.GetHeight()};
    if (!ImGui::IsItemActive() || !is_dragging() || drag == Vec2(0.0)) return;
    io.MouseDown[0] && !io.KeyShift ? editor_.ensure_orbit_camera().orbit(drag)
                                    : editor_.ensure_orbit_camera().pan(drag);
}

void Layout::debounce_resize(Size size) {
    if (std::exchange(pending_size_, size) != size) since_resize_.lap();
    if (image_size_.area() == 0 || since_resize_.seconds() > debounce_seconds) image_size_ = size;
}

}  // namespace plume::preview
