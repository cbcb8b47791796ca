#pragma once

#include "preview/objects/screen_projection.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {

inline ImVec2 to_gui(Vec2 pixel) {
    return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}
inline Vec2 from_gui(ImVec2 pixel) {
    return {pixel.x, pixel.y};
}

/// Draws things that are in world space over the image, in the current window.
struct Painter {
    ScreenProjection projection;
    ImRect image_rect;
    ImDrawList* draw_list = ImGui::GetWindowDrawList();

    Painter(const View& view, const ImRect& rect)
        : projection{view, from_gui(rect.GetCenter()), rect.GetHeight()}, image_rect(rect) {}

    ImVec2 to_screen(const Vec3& point) const { return to_gui(projection.to_screen(point)); }
    bool is_in_view(const Vec3& point) const {
        return projection.is_in_front(point) && image_rect.Contains(to_screen(point));
    }

    void line(const Vec3& from, const Vec3& to, ImU32 color, float points = 1) const {
        if (const auto ends = projection.to_screen(from, to))
            draw_list->AddLine(to_gui(ends->first), to_gui(ends->second), color, px(points));
    }

    void polyline(std::span<const Vec3> vertices, ImU32 color, float points = 1) const {
        for (size_t end = 1; end < vertices.size(); ++end) line(vertices[end - 1], vertices[end], color, points);
    }

    /// With a dark rim, so that it shows on fire too.
    void dot(const Vec3& position, float points, ImU32 color) const {
        if (!projection.is_in_front(position)) return;
        draw_list->AddCircleFilled(to_screen(position), px(points + 1),
                                   palette::with_alpha(palette::background, color >> IM_COL32_A_SHIFT));
        draw_list->AddCircleFilled(to_screen(position), px(points), color);
    }

    void tag(ImVec2 left, std::string_view text, ImU32 color) const {
        left = ImFloor(left);
        draw_list->AddRectFilled(left - ImVec2(0, px(9)),
                                 left + ImVec2(measure_text(text, FontStyle::small) + px(10), px(9)), palette::overlay,
                                 px(4));
        draw_text(left + ImVec2(px(5), 0), text, color, FontStyle::small);
    }
};

}  // namespace plume::preview
