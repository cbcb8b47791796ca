#include "preview/ui/widgets/icons.h"

#include <imgui_internal.h>

#include <initializer_list>

#include "preview/ui/widgets/theme.h"

namespace plume::preview {
namespace {

/// Draws paths whose coordinates are in points from the icon's centre, with +x right and +y down.
struct IconPen {
    ImVec2 center;
    ImU32 color;
    float mirror = 1;
    float scale = px(100) / 100;
    ImDrawList* draw_list = ImGui::GetWindowDrawList();

    ImVec2 to_screen(ImVec2 point) const { return center + ImVec2(mirror * point.x, point.y) * scale; }
    void line_to(std::initializer_list<ImVec2> points) const {
        for (const ImVec2 point : points) draw_list->PathLineTo(to_screen(point));
    }
    void stroke(std::initializer_list<ImVec2> points, ImDrawFlags flags = 0) const {
        line_to(points);
        draw_list->PathStroke(color, flags, 1.4F * scale);
    }
    /// Fills a convex polygon, given clockwise.
    void fill(std::initializer_list<ImVec2> points) const {
        line_to(points);
        draw_list->PathFillConvex(color);
    }
    void fill_rect(ImVec2 low, ImVec2 high) const {
        draw_list->AddRectFilled(ImFloor(to_screen(low)), ImFloor(to_screen(high)), color);
    }
    void bezier_to(ImVec2 first, ImVec2 second, ImVec2 end) const {
        draw_list->PathBezierCubicCurveTo(to_screen(first), to_screen(second), to_screen(end), 10);
    }
    void circle(ImVec2 position, float radius) const {
        draw_list->AddCircle(to_screen(position), radius * scale, color, 16, 1.4F * scale);
    }
};

void draw_undo_arrow(const IconPen& pen) {
    pen.stroke({{-2, -5.5}, {-5, -2.5}, {-2, 0.5}});
    pen.line_to({{-5, -2.5}, {1, -2.5}});
    pen.bezier_to({6.5, -2.5}, {6.5, 5}, {1, 5});
    pen.stroke({{-2, 5}});
}

void draw_tool(Icon icon, const IconPen& pen) {
    if (icon == Icon::move) {
        for (const ImVec2 axis : {ImVec2(1, 0), ImVec2(0, 1), ImVec2(-1, 0), ImVec2(0, -1)}) {
            const ImVec2 side(2.2F * axis.y, 2.2F * axis.x);
            pen.stroke({{0, 0}, axis * 7});
            pen.stroke({axis * 4.8F - side, axis * 7, axis * 4.8F + side});
        }
    } else if (icon == Icon::turn) {
        pen.draw_list->PathArcTo(pen.center, 5.5F * pen.scale, 0.5F, 5.7F, 16);
        pen.stroke({});
        pen.stroke({{5.5, -7}, {5, -2.5}, {0.8, -3}});
    } else if (icon == Icon::scale) {
        pen.stroke({{-6, 0}, {0, 0}, {0, 6}, {-6, 6}}, ImDrawFlags_Closed);
        pen.stroke({{0, 0}, {6, -6}});
        pen.stroke({{1.5, -6}, {6, -6}, {6, -1.5}});
    } else {
        for (const float line : {-2.5F, 2.5F}) {
            pen.stroke({{line, -6}, {line, 6}});
            pen.stroke({{-6, line}, {6, line}});
        }
    }
}

void draw_eye(const IconPen& pen) {
    pen.line_to({{-6.5, 0}});
    pen.bezier_to({-3, -5.5}, {3, -5.5}, {6.5, 0});
    pen.stroke({});
    pen.line_to({{-6.5, 0}});
    pen.bezier_to({-3, 5.5}, {3, 5.5}, {6.5, 0});
    pen.stroke({});
}

}  // namespace

void draw_icon(Icon icon, ImVec2 center, ImU32 color) {
    const IconPen pen{ImFloor(center), ImGui::GetColorU32(color)};
    switch (icon) {
        case Icon::play:
            return pen.fill({{-4, -6}, {6, 0}, {-4, 6}});
        case Icon::pause:
            pen.fill_rect({-4, -6}, {-1, 6});
            return pen.fill_rect({1, -6}, {4, 6});
        case Icon::forward:
            pen.fill_rect({-5, -4}, {-3, 4});
            return pen.fill({{-1, -4}, {5, 0}, {-1, 4}});
        case Icon::back:
            pen.fill_rect({3, -4}, {5, 4});
            return pen.fill({{1, -4}, {1, 4}, {-5, 0}});
        case Icon::restart:
            pen.fill_rect({-5, -5}, {-3, 5});
            return pen.fill({{5, -5}, {5, 5}, {-3, 0}});
        case Icon::repeat:
            pen.stroke({{-6, 0}, {-6, -3.5}, {3, -3.5}});
            pen.fill({{2, -6.5}, {7, -3}, {2, 0}});
            pen.stroke({{5, 1}, {5, 3.5}, {-3, 3.5}});
            return pen.fill({{-2, 1}, {-2, 7.5}, {-7, 4}});
        case Icon::undo:
            return draw_undo_arrow(pen);
        case Icon::redo:
            return draw_undo_arrow({pen.center, pen.color, -1});
        case Icon::plus:
            pen.stroke({{-4, 0}, {4, 0}});
            return pen.stroke({{0, -4}, {0, 4}});
        case Icon::cross:
            pen.stroke({{-3.5, -3.5}, {3.5, 3.5}});
            return pen.stroke({{-3.5, 3.5}, {3.5, -3.5}});
        case Icon::copy:
            pen.stroke({{-4.5, -1.5}, {1.5, -1.5}, {1.5, 4.5}, {-4.5, 4.5}}, ImDrawFlags_Closed);
            return pen.stroke({{-2, -4.5}, {4.5, -4.5}, {4.5, 2}});
        case Icon::swap:
            pen.stroke({{-4.5, -1.5}, {4.5, -1.5}, {1.5, -4.5}});
            return pen.stroke({{4.5, 1.5}, {-4.5, 1.5}, {-1.5, 4.5}});
        case Icon::visible:
            draw_eye(pen);
            return pen.draw_list->AddCircleFilled(pen.center, 2 * pen.scale, pen.color);
        case Icon::muted:
            draw_eye(pen);
            return pen.stroke({{-5, 5.5}, {5, -5.5}});
        case Icon::leave:
            pen.stroke({{-5, 0}, {5, 0}});
            return pen.stroke({{-1, -4}, {-5, 0}, {-1, 4}});
        case Icon::collapsed:
            return pen.stroke({{-1.5, -3.5}, {2, 0}, {-1.5, 3.5}});
        case Icon::expanded:
            return pen.stroke({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}});
        case Icon::search:
            pen.circle({-1, -1}, 4);
            return pen.stroke({{2, 2}, {5, 5}});
        case Icon::constant:
            return pen.draw_list->AddCircleFilled(pen.center, 2 * pen.scale, pen.color);
        case Icon::range:
            pen.stroke({{-4.5, -3}, {-4.5, 3}});
            pen.stroke({{4.5, -3}, {4.5, 3}});
            return pen.stroke({{-4.5, 0}, {4.5, 0}});
        case Icon::key:
            return pen.stroke({{0, -4}, {4, 0}, {0, 4}, {-4, 0}}, ImDrawFlags_Closed);
        case Icon::key_set:
            return pen.fill({{0.5, -5}, {6, 0.5}, {0.5, 6}, {-5, 0.5}});
        case Icon::move:
        case Icon::turn:
        case Icon::scale:
        case Icon::snap:
            return draw_tool(icon, pen);
        case Icon::curve:
            pen.line_to({{-5, 4}});
            pen.bezier_to({2, 4}, {-2, -4}, {5, -4});
            return pen.stroke({});
    }
}

}  // namespace plume::preview
