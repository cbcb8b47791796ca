#include "preview/ui/icons.h"

#include <imgui_internal.h>

#include <initializer_list>

#include "preview/ui/theme.h"

namespace plume::preview {
namespace {

/// Draws paths whose coordinates are in points from the icon's centre, with +x right and +y down.
struct Pen {
    ImVec2 middle;
    ImU32 color;
    float mirror = 1;
    float unit = px(100) / 100;
    ImDrawList* list = ImGui::GetWindowDrawList();

    ImVec2 at(ImVec2 point) const { return middle + ImVec2(mirror * point.x, point.y) * unit; }
    void trace(std::initializer_list<ImVec2> points) const {
        for (const ImVec2 point : points) list->PathLineTo(at(point));
    }
    void stroke(std::initializer_list<ImVec2> points, ImDrawFlags flags = 0) const {
        trace(points);
        list->PathStroke(color, flags, 1.4F * unit);
    }
    /// Fills a convex polygon, given clockwise.
    void fill(std::initializer_list<ImVec2> points) const {
        trace(points);
        list->PathFillConvex(color);
    }
    void bar(ImVec2 low, ImVec2 high) const { list->AddRectFilled(ImFloor(at(low)), ImFloor(at(high)), color); }
    void bend(ImVec2 first, ImVec2 second, ImVec2 end) const {
        list->PathBezierCubicCurveTo(at(first), at(second), at(end), 10);
    }
    void ring(ImVec2 center, float radius) const { list->AddCircle(at(center), radius * unit, color, 16, 1.4F * unit); }
};

void draw_turning_arrow(const Pen& pen) {
    pen.stroke({{-2, -5.5}, {-5, -2.5}, {-2, 0.5}});
    pen.trace({{-5, -2.5}, {1, -2.5}});
    pen.bend({6.5, -2.5}, {6.5, 5}, {1, 5});
    pen.stroke({{-2, 5}});
}

void draw_eye(const Pen& pen) {
    pen.trace({{-6.5, 0}});
    pen.bend({-3, -5.5}, {3, -5.5}, {6.5, 0});
    pen.stroke({});
    pen.trace({{-6.5, 0}});
    pen.bend({-3, 5.5}, {3, 5.5}, {6.5, 0});
    pen.stroke({});
}

}  // namespace

void draw_icon(Icon icon, ImVec2 middle, ImU32 color) {
    const Pen pen{ImFloor(middle), ImGui::GetColorU32(color)};
    switch (icon) {
        case Icon::play:
            return pen.fill({{-4, -6}, {6, 0}, {-4, 6}});
        case Icon::pause:
            pen.bar({-4, -6}, {-1, 6});
            return pen.bar({1, -6}, {4, 6});
        case Icon::forward:
            pen.bar({-5, -4}, {-3, 4});
            return pen.fill({{-1, -4}, {5, 0}, {-1, 4}});
        case Icon::back:
            pen.bar({3, -4}, {5, 4});
            return pen.fill({{1, -4}, {1, 4}, {-5, 0}});
        case Icon::restart:
            pen.bar({-5, -5}, {-3, 5});
            return pen.fill({{5, -5}, {5, 5}, {-3, 0}});
        case Icon::repeat:
            pen.stroke({{-6, 0}, {-6, -3.5}, {3, -3.5}});
            pen.fill({{2, -6.5}, {7, -3}, {2, 0}});
            pen.stroke({{5, 1}, {5, 3.5}, {-3, 3.5}});
            return pen.fill({{-2, 1}, {-2, 7.5}, {-7, 4}});
        case Icon::undo:
            return draw_turning_arrow(pen);
        case Icon::redo:
            return draw_turning_arrow({pen.middle, pen.color, -1});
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
        case Icon::shown:
            draw_eye(pen);
            return pen.list->AddCircleFilled(pen.middle, 2 * pen.unit, pen.color);
        case Icon::muted:
            draw_eye(pen);
            return pen.stroke({{-5, 5.5}, {5, -5.5}});
        case Icon::closed:
            return pen.stroke({{-1.5, -3.5}, {2, 0}, {-1.5, 3.5}});
        case Icon::open:
            return pen.stroke({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}});
        case Icon::search:
            pen.ring({-1, -1}, 4);
            return pen.stroke({{2, 2}, {5, 5}});
        case Icon::constant:
            return pen.list->AddCircleFilled(pen.middle, 2 * pen.unit, pen.color);
        case Icon::range:
            pen.stroke({{-4.5, -3}, {-4.5, 3}});
            pen.stroke({{4.5, -3}, {4.5, 3}});
            return pen.stroke({{-4.5, 0}, {4.5, 0}});
        case Icon::curve:
            pen.trace({{-5, 4}});
            pen.bend({2, 4}, {-2, -4}, {5, -4});
            return pen.stroke({});
    }
}

}  // namespace plume::preview
