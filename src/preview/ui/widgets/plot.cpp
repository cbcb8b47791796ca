#include "preview/ui/widgets/plot.h"

#include <algorithm>

#include "core/math/spline.h"
#include "preview/rounding.h"
#include "preview/ui/widgets/input_fields.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

/// More handles than this would hide the curve, so only the selected and the hovered one are then drawn.
constexpr size_t max_handles = 200;

/// Maps between plot coordinates, which are (x, value), and window pixels.
struct Axes {
    Vec2 low;
    Vec2 high;
    ImRect area;
    Plot::Kind kind;

    ImVec2 to_screen(Vec2 point) const {
        Vec2 fraction = (point - low) / (high - low);
        if (kind == Plot::Kind::vertical) std::swap(fraction.x, fraction.y);
        if (kind == Plot::Kind::gradient) fraction.y = 0;
        return ImLerp(area.GetBL(), area.GetTR(),
                      ImVec2(static_cast<float>(fraction.x), static_cast<float>(fraction.y)));
    }
    Vec2 to_point(ImVec2 screen) const {
        Vec2 fraction((screen.x - area.Min.x) / area.GetWidth(), (area.Max.y - screen.y) / area.GetHeight());
        if (kind == Plot::Kind::vertical) std::swap(fraction.x, fraction.y);
        return low + fraction * (high - low);
    }
    Vec2 precision() const { return (high - low) / 100.0; }
};

/// The axes are frozen during a drag, or refitting them would move the key away from the mouse.
struct DragState {
    Axes axes;
    ImVec2 offset;
    bool has_key = false;
};

Axes fit_axes(const Plot& plot, const ImRect& area) {
    Vec2 low(infinity, 0);
    Vec2 high(-infinity, 0);
    double min_value = infinity;
    for (const PlotSeries& series : plot.all_series) {
        for (const CurveKey& key : series.keys) {
            low = glm::min(low, Vec2(key.x, key.value[series.channel]));
            high = glm::max(high, Vec2(key.x, key.value[series.channel]));
            min_value = std::min(min_value, key.value[series.channel]);
        }
    }
    // Values that are all far from 0, such as temperatures, would look flat on an axis that starts at 0.
    if (min_value > 0.6 * high.y && min_value < high.y) low.y = min_value - 0.25 * (high.y - min_value);
    if (high.y == low.y) high.y += 1;
    high.y += 0.12 * (high.y - low.y);
    const double margin = high.x > low.x ? 0.06 * (high.x - low.x) : 1;
    const bool is_unit_interval = plot.x_limits.min == 0 && plot.x_limits.max == 1;
    low.x = is_unit_interval ? std::min(low.x, 0.0) : low.x - margin;
    high.x = is_unit_interval ? std::max(high.x, 1.0) : high.x + margin;
    return {low, high, area, plot.kind};
}

ImVec2 handle_position(const Axes& axes, const PlotSeries& series, size_t key) {
    return axes.to_screen({series.keys[key].x, series.keys[key].value[series.channel]});
}

void draw_grid(const Plot& plot, const Axes& axes) {
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    for (int axis = 0; axis < (plot.kind == Plot::Kind::gradient ? 1 : 2); ++axis) {
        const bool is_horizontal = (axis == 0) != (plot.kind == Plot::Kind::vertical);
        const float lines = is_horizontal ? axes.area.GetWidth() / px(48) : axes.area.GetHeight() / px(22);
        const double step = nice_step((axes.high - axes.low)[axis] / std::max(lines, 1.F));
        const double first = std::ceil(axes.low[axis] / step);
        for (int line = 0; line < 40 && (first + line) * step <= axes.high[axis] + 1e-9 * step; ++line) {
            const double grid_value = (first + line) * step + 0.0;
            const ImVec2 position =
                ImFloor(axes.to_screen(axis == 0 ? Vec2(grid_value, axes.low.y) : Vec2(axes.low.x, grid_value)));
            const ImVec2 end =
                is_horizontal ? ImVec2(position.x, axes.area.Min.y) : ImVec2(axes.area.Max.x, position.y);
            draw_list.AddLine(position, end, grid_value == 0 ? palette::hover : palette::card, px(1));
            const std::string label = format_number(grid_value);
            const float width = measure_text(label, FontStyle::small);
            const ImVec2 below(-width / 2, px(plot.kind == Plot::Kind::gradient ? 16 : 11));
            draw_text(position + (is_horizontal ? below : ImVec2(-width - px(6), 0)), label, palette::faint,
                      FontStyle::small);
        }
    }
}

void draw_series(const Plot& plot, const Axes& axes) {
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const int segments = static_cast<int>(ImMax(axes.area.GetWidth() / px(2), 1.F));
    const auto x_at = [&](int segment) {
        return glm::mix(axes.low.x, axes.high.x, static_cast<double>(segment) / segments);
    };
    for (const PlotSeries& series : plot.all_series) {
        const Spline spline(series.keys, series.interpolation);
        for (int segment = 0; segment <= segments; ++segment) {
            const Vec3 value = spline.at(x_at(segment));
            const ImVec2 position = axes.to_screen({x_at(segment), value[series.channel]});
            if (plot.kind != Plot::Kind::gradient) draw_list.PathLineTo(position);
            if (plot.kind != Plot::Kind::gradient || segment == segments) continue;
            const ImVec2 end(ImFloor(axes.to_screen({x_at(segment + 1), 0}).x), axes.area.Max.y);
            draw_list.AddRectFilled({ImFloor(position.x), axes.area.Min.y}, end, swatch_color(value));
        }
        draw_list.PathStroke(series.color, 0, px(15) / 10);
    }
}

void draw_handle(const Plot& plot, const Axes& axes, KeySelection handle, bool is_selected, bool is_hovered) {
    const PlotSeries& series = plot.all_series[handle.series];
    const ImVec2 position = handle_position(axes, series, handle.key);
    const bool is_gradient = plot.kind == Plot::Kind::gradient;
    const float radius = px(is_gradient ? 5 : 3.5F) + (is_hovered ? px(1) : 0);
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const ImU32 outline_color = is_selected ? palette::text : (is_gradient ? palette::faint : palette::inset);
    draw_list.AddCircleFilled(position, radius + px(15) / 10, outline_color);
    draw_list.AddCircleFilled(position, radius,
                              is_gradient ? swatch_color(series.keys[handle.key].value) : series.color);
}

std::optional<KeySelection> key_under_mouse(const Plot& plot, const Axes& axes) {
    std::optional<KeySelection> nearest;
    float min_distance_squared = px(10) * px(10);
    for (size_t series = 0; series < plot.all_series.size(); ++series) {
        for (size_t key = 0; key < plot.all_series[series].keys.size(); ++key) {
            ImVec2 delta = handle_position(axes, plot.all_series[series], key) - ImGui::GetMousePos();
            if (plot.kind == Plot::Kind::gradient) delta.y = 0;
            if (ImLengthSqr(delta) >= min_distance_squared) continue;
            min_distance_squared = ImLengthSqr(delta);
            nearest = {series, key};
        }
    }
    return nearest;
}

Vec2 rounded_point(const Plot& plot, const Axes& axes, ImVec2 screen) {
    const Vec2 point = axes.to_point(screen);
    return {std::clamp(round_to_precision(point.x, axes.precision().x), plot.x_limits.min, plot.x_limits.max),
            std::clamp(round_to_precision(point.y, axes.precision().y), plot.value_limits.min, plot.value_limits.max)};
}

std::optional<KeyEdit> add_key(const Plot& plot, const Axes& axes, KeySelection& selection) {
    const Vec2 point = rounded_point(plot, axes, ImGui::GetMousePos());
    const auto distance_to = [&](const PlotSeries& series) {
        return std::abs(Spline(series.keys, series.interpolation).at(point.x)[series.channel] - point.y);
    };
    const PlotSeries& series = *std::ranges::min_element(plot.all_series, {}, distance_to);
    const auto next = std::ranges::lower_bound(series.keys, point.x, {}, &CurveKey::x);
    if (series.keys.size() == max_keys || (next != series.keys.end() && next->x == point.x)) return {};
    selection = {static_cast<size_t>(&series - plot.all_series.data()),
                 static_cast<size_t>(next - series.keys.begin())};
    return KeyEdit{KeyEdit::Kind::add, point.x, point.y};
}

std::optional<KeyEdit> move_key(const Plot& plot, const DragState& drag, KeySelection selection) {
    const PlotSeries& series = plot.all_series[selection.series];
    const CurveKey& key = series.keys[selection.key];
    Vec2 point = rounded_point(plot, drag.axes, ImGui::GetMousePos() + drag.offset);
    const Limits allowed = key_x_limits(series.keys, selection.key, plot.x_limits);
    const double step = drag.axes.precision().x;
    if (point.x < allowed.min) point.x = std::min(round_to_precision(allowed.min + step, step), key.x);
    if (point.x > allowed.max) point.x = std::max(round_to_precision(allowed.max - step, step), key.x);
    if (plot.kind == Plot::Kind::gradient) point.y = key.value[series.channel];
    if (point == Vec2(key.x, key.value[series.channel])) return {};
    return KeyEdit{KeyEdit::Kind::move, point.x, point.y};
}

}  // namespace

Limits key_x_limits(std::span<const CurveKey> keys, size_t key, Limits limits) {
    const double x = keys[key].x;
    const auto short_of = [x](double neighbour) { return neighbour + 1e-3 * (x - neighbour); };
    limits.min = key > 0 ? short_of(keys[key - 1].x) : std::min(limits.min, x);
    limits.max = key + 1 < keys.size() ? short_of(keys[key + 1].x) : std::max(limits.max, x);
    return limits;
}

std::optional<KeyEdit> edit_plot(const Plot& plot, KeySelection& selection) {
    selection.series = std::min(selection.series, plot.all_series.size() - 1);
    selection.key = std::min(selection.key, plot.all_series[selection.series].keys.size() - 1);
    ImGui::InvisibleButton("plot", {ImMax(ImGui::GetContentRegionAvail().x, px(80)), plot.height});
    const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    const bool is_gradient = plot.kind == Plot::Kind::gradient;
    const ImRect area(item.Min + ImVec2(px(is_gradient ? 14 : 44), px(10)),
                      item.Max - ImVec2(px(14), px(is_gradient ? 27 : 22)));
    auto& drag = widget_state<DragState>(ImGui::GetItemID());
    if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) drag = {fit_axes(plot, area)};
    const Axes& axes = drag.axes;
    const std::optional<KeySelection> hovered = ImGui::IsItemHovered() ? key_under_mouse(plot, axes) : std::nullopt;

    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.AddRectFilled(item.Min, item.Max, palette::inset, px(4));
    draw_list.PushClipRect(item.Min, item.Max, true);
    draw_grid(plot, axes);
    draw_series(plot, axes);
    if (plot.cursor) {
        const float x = ImFloor(axes.to_screen({*plot.cursor, 0}).x);
        draw_list.AddLine({x, area.Min.y}, {x, area.Max.y}, palette::label, px(1));
    }
    for (size_t series = plot.all_series.size(); series-- > 0;) {
        for (size_t key = 0; key < plot.all_series[series].keys.size(); ++key) {
            const bool is_selected = series == selection.series && key == selection.key;
            const bool is_hovered = hovered && series == hovered->series && key == hovered->key;
            if (plot.all_series[series].keys.size() > max_handles && !is_selected && !is_hovered) continue;
            draw_handle(plot, axes, {series, key}, is_selected, is_hovered);
        }
    }
    draw_list.PopClipRect();
    if (!hovered) tooltip("Drag a key. Double-click to add one, and right-click one to remove it.");

    if (ImGui::IsItemActivated() && hovered) {
        selection = *hovered;
        drag.has_key = true;
        drag.offset = handle_position(axes, plot.all_series[selection.series], selection.key) - ImGui::GetMousePos();
    }
    if (ImGui::IsItemActivated() && !hovered && ImGui::IsMouseDoubleClicked(0)) return add_key(plot, axes, selection);
    if (drag.has_key && ImGui::IsMouseDragging(0, px(2))) return move_key(plot, drag, selection);
    if (hovered && ImGui::IsMouseClicked(1) && plot.all_series[hovered->series].keys.size() > 1) {
        selection = *hovered;
        return KeyEdit{KeyEdit::Kind::remove};
    }
    return {};
}

void draw_thumbnail(const Plot& plot) {
    if (!ImGui::IsItemVisible()) return;
    ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max,
                                              ImGui::IsItemHovered() ? palette::field : palette::inset, px(4));
    area.Expand(-px(4));
    draw_series(plot, fit_axes(plot, area));
}

}  // namespace plume::preview
