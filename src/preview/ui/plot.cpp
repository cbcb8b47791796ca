#include "preview/ui/plot.h"

#include <algorithm>

#include "core/spline.h"
#include "preview/rounding.h"
#include "preview/ui/fields.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

/// More handles than this would hide the curve, so only the selected and the hovered one are then drawn.
constexpr size_t most_handles = 200;

/// Maps between plot coordinates, which are (x, value), and window pixels.
struct Axes {
    Vec2 low;
    Vec2 high;
    ImRect area;
    Plot::Kind kind;

    ImVec2 to_screen(Vec2 point) const {
        Vec2 share = (point - low) / (high - low);
        if (kind == Plot::Kind::upright) std::swap(share.x, share.y);
        if (kind == Plot::Kind::strip) share.y = 0;
        return ImLerp(area.GetBL(), area.GetTR(), ImVec2(static_cast<float>(share.x), static_cast<float>(share.y)));
    }
    Vec2 to_point(ImVec2 screen) const {
        Vec2 share((screen.x - area.Min.x) / area.GetWidth(), (area.Max.y - screen.y) / area.GetHeight());
        if (kind == Plot::Kind::upright) std::swap(share.x, share.y);
        return low + share * (high - low);
    }
    Vec2 precision() const { return (high - low) / 100.0; }
};

/// The axes are frozen during a drag, or refitting them would move the key away from the mouse.
struct Grip {
    Axes axes;
    ImVec2 offset;
    bool has_key = false;
};

Axes fitted_axes(const Plot& plot, const ImRect& area) {
    Vec2 low(infinity, 0);
    Vec2 high(-infinity, 0);
    double least = infinity;
    for (const Trace& trace : plot.traces) {
        for (const Key& key : trace.keys) {
            low = glm::min(low, Vec2(key.x, key.value[trace.channel]));
            high = glm::max(high, Vec2(key.x, key.value[trace.channel]));
            least = std::min(least, key.value[trace.channel]);
        }
    }
    // Values that are all far from 0, such as temperatures, would look flat on an axis that starts at 0.
    if (least > 0.6 * high.y && least < high.y) low.y = least - 0.25 * (high.y - least);
    if (high.y == low.y) high.y += 1;
    high.y += 0.12 * (high.y - low.y);
    const double margin = high.x > low.x ? 0.06 * (high.x - low.x) : 1;
    const bool is_share = plot.x_limits.min == 0 && plot.x_limits.max == 1;
    low.x = is_share ? std::min(low.x, 0.0) : low.x - margin;
    high.x = is_share ? std::max(high.x, 1.0) : high.x + margin;
    return {low, high, area, plot.kind};
}

ImVec2 handle_of(const Axes& axes, const Trace& trace, size_t key) {
    return axes.to_screen({trace.keys[key].x, trace.keys[key].value[trace.channel]});
}

void draw_grid(const Plot& plot, const Axes& axes) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int axis = 0; axis < (plot.kind == Plot::Kind::strip ? 1 : 2); ++axis) {
        const bool runs_across = (axis == 0) != (plot.kind == Plot::Kind::upright);
        const float lines = runs_across ? axes.area.GetWidth() / px(48) : axes.area.GetHeight() / px(22);
        const double step = round_step((axes.high - axes.low)[axis] / std::max(lines, 1.F));
        const double first = std::ceil(axes.low[axis] / step);
        for (int line = 0; line < 40 && (first + line) * step <= axes.high[axis] + 1e-9 * step; ++line) {
            const double at = (first + line) * step + 0.0;
            const ImVec2 place = ImFloor(axes.to_screen(axis == 0 ? Vec2(at, axes.low.y) : Vec2(axes.low.x, at)));
            const ImVec2 end = runs_across ? ImVec2(place.x, axes.area.Min.y) : ImVec2(axes.area.Max.x, place.y);
            list.AddLine(place, end, at == 0 ? ink::hover : ink::card, px(1));
            const std::string label = short_number(at);
            const float width = width_of(label, Face::small);
            const ImVec2 below(-width / 2, px(plot.kind == Plot::Kind::strip ? 16 : 11));
            draw_text(place + (runs_across ? below : ImVec2(-width - px(6), 0)), label, ink::faint, Face::small);
        }
    }
}

void draw_traces(const Plot& plot, const Axes& axes) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const int pieces = static_cast<int>(ImMax(axes.area.GetWidth() / px(2), 1.F));
    const auto x_at = [&](int piece) { return glm::mix(axes.low.x, axes.high.x, static_cast<double>(piece) / pieces); };
    for (const Trace& trace : plot.traces) {
        const Spline spline(trace.keys, trace.interpolation);
        for (int piece = 0; piece <= pieces; ++piece) {
            const Vec3 value = spline.at(x_at(piece));
            const ImVec2 place = axes.to_screen({x_at(piece), value[trace.channel]});
            if (plot.kind != Plot::Kind::strip) list.PathLineTo(place);
            if (plot.kind != Plot::Kind::strip || piece == pieces) continue;
            const ImVec2 end(ImFloor(axes.to_screen({x_at(piece + 1), 0}).x), axes.area.Max.y);
            list.AddRectFilled({ImFloor(place.x), axes.area.Min.y}, end, swatch_of(value));
        }
        list.PathStroke(trace.color, 0, px(15) / 10);
    }
}

void draw_handle(const Plot& plot, const Axes& axes, KeyPick at, bool is_picked, bool is_hovered) {
    const Trace& trace = plot.traces[at.trace];
    const ImVec2 place = handle_of(axes, trace, at.key);
    const bool is_strip = plot.kind == Plot::Kind::strip;
    const float radius = px(is_strip ? 5 : 3.5F) + (is_hovered ? px(1) : 0);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 rim = is_picked ? ink::text : (is_strip ? ink::faint : ink::well);
    list.AddCircleFilled(place, radius + px(15) / 10, rim);
    list.AddCircleFilled(place, radius, is_strip ? swatch_of(trace.keys[at.key].value) : trace.color);
}

std::optional<KeyPick> key_under_mouse(const Plot& plot, const Axes& axes) {
    std::optional<KeyPick> nearest;
    float least = px(10) * px(10);
    for (size_t trace = 0; trace < plot.traces.size(); ++trace) {
        for (size_t key = 0; key < plot.traces[trace].keys.size(); ++key) {
            ImVec2 gap = handle_of(axes, plot.traces[trace], key) - ImGui::GetMousePos();
            if (plot.kind == Plot::Kind::strip) gap.y = 0;
            if (ImLengthSqr(gap) >= least) continue;
            least = ImLengthSqr(gap);
            nearest = {trace, key};
        }
    }
    return nearest;
}

Vec2 rounded_point(const Plot& plot, const Axes& axes, ImVec2 screen) {
    const Vec2 point = axes.to_point(screen);
    return {std::clamp(rounded(point.x, axes.precision().x), plot.x_limits.min, plot.x_limits.max),
            std::clamp(rounded(point.y, axes.precision().y), plot.value_limits.min, plot.value_limits.max)};
}

std::optional<KeyEdit> add_key(const Plot& plot, const Axes& axes, KeyPick& pick) {
    const Vec2 point = rounded_point(plot, axes, ImGui::GetMousePos());
    const auto miss = [&](const Trace& trace) {
        return std::abs(Spline(trace.keys, trace.interpolation).at(point.x)[trace.channel] - point.y);
    };
    const Trace& trace = *std::ranges::min_element(plot.traces, {}, miss);
    const auto next = std::ranges::lower_bound(trace.keys, point.x, {}, &Key::x);
    if (trace.keys.size() == most_keys || (next != trace.keys.end() && next->x == point.x)) return {};
    pick = {static_cast<size_t>(&trace - plot.traces.data()), static_cast<size_t>(next - trace.keys.begin())};
    return KeyEdit{KeyEdit::Kind::add, point.x, point.y};
}

std::optional<KeyEdit> move_key(const Plot& plot, const Grip& grip, KeyPick pick) {
    const Trace& trace = plot.traces[pick.trace];
    const Key& key = trace.keys[pick.key];
    Vec2 point = rounded_point(plot, grip.axes, ImGui::GetMousePos() + grip.offset);
    const Limits room = room_for_key(trace.keys, pick.key, plot.x_limits);
    const double step = grip.axes.precision().x;
    if (point.x < room.min) point.x = std::min(rounded(room.min + step, step), key.x);
    if (point.x > room.max) point.x = std::max(rounded(room.max - step, step), key.x);
    if (plot.kind == Plot::Kind::strip) point.y = key.value[trace.channel];
    if (point == Vec2(key.x, key.value[trace.channel])) return {};
    return KeyEdit{KeyEdit::Kind::move, point.x, point.y};
}

}  // namespace

double round_step(double least) {
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) return factor * power;
    }
    return 10 * power;
}

Limits room_for_key(std::span<const Key> keys, size_t key, Limits limits) {
    const double x = keys[key].x;
    const auto short_of = [x](double neighbour) { return neighbour + 1e-3 * (x - neighbour); };
    limits.min = key > 0 ? short_of(keys[key - 1].x) : std::min(limits.min, x);
    limits.max = key + 1 < keys.size() ? short_of(keys[key + 1].x) : std::max(limits.max, x);
    return limits;
}

std::optional<KeyEdit> edit_plot(const Plot& plot, KeyPick& pick) {
    pick.trace = std::min(pick.trace, plot.traces.size() - 1);
    pick.key = std::min(pick.key, plot.traces[pick.trace].keys.size() - 1);
    ImGui::InvisibleButton("plot", {ImMax(ImGui::GetContentRegionAvail().x, px(80)), plot.height});
    const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    const bool is_strip = plot.kind == Plot::Kind::strip;
    const ImRect area(item.Min + ImVec2(px(is_strip ? 14 : 44), px(10)),
                      item.Max - ImVec2(px(14), px(is_strip ? 27 : 22)));
    auto& grip = remembered<Grip>(ImGui::GetItemID());
    if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) grip = {fitted_axes(plot, area)};
    const Axes& axes = grip.axes;
    const std::optional<KeyPick> hovered = ImGui::IsItemHovered() ? key_under_mouse(plot, axes) : std::nullopt;

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(item.Min, item.Max, ink::well, px(4));
    list.PushClipRect(item.Min, item.Max, true);
    draw_grid(plot, axes);
    draw_traces(plot, axes);
    if (plot.cursor) {
        const float x = ImFloor(axes.to_screen({*plot.cursor, 0}).x);
        list.AddLine({x, area.Min.y}, {x, area.Max.y}, ink::label, px(1));
    }
    for (size_t trace = plot.traces.size(); trace-- > 0;) {
        for (size_t key = 0; key < plot.traces[trace].keys.size(); ++key) {
            const bool is_picked = trace == pick.trace && key == pick.key;
            const bool is_hovered = hovered && trace == hovered->trace && key == hovered->key;
            if (plot.traces[trace].keys.size() > most_handles && !is_picked && !is_hovered) continue;
            draw_handle(plot, axes, {trace, key}, is_picked, is_hovered);
        }
    }
    list.PopClipRect();
    if (!hovered) tip("Drag a key. Double-click to add one, and right-click one to remove it.");

    if (ImGui::IsItemActivated() && hovered) {
        pick = *hovered;
        grip.has_key = true;
        grip.offset = handle_of(axes, plot.traces[pick.trace], pick.key) - ImGui::GetMousePos();
    }
    if (ImGui::IsItemActivated() && !hovered && ImGui::IsMouseDoubleClicked(0)) return add_key(plot, axes, pick);
    if (grip.has_key && ImGui::IsMouseDragging(0, px(2))) return move_key(plot, grip, pick);
    if (hovered && ImGui::IsMouseClicked(1) && plot.traces[hovered->trace].keys.size() > 1) {
        pick = *hovered;
        return KeyEdit{KeyEdit::Kind::remove};
    }
    return {};
}

void draw_thumbnail(const Plot& plot) {
    if (!ImGui::IsItemVisible()) return;
    ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max, ImGui::IsItemHovered() ? ink::field : ink::well,
                                              px(4));
    area.Expand(-px(4));
    draw_traces(plot, fitted_axes(plot, area));
}

}  // namespace plume::preview
