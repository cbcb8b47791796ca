#include "preview/ui/viewport/viewport.h"

#include "preview/ui/panels/panels.h"
#include "preview/ui/viewport/overlays.h"

namespace plume::preview {

namespace {

constexpr double debounce_seconds = 0.15;

// In points.
constexpr float gizmo_length = 84;
constexpr float pick_reach = 9;
/// Markers show only this near the mouse, which keeps the image clear.
constexpr float marker_radius = 110;

/// The largest rectangle with the frame's aspect ratio that fits in `area`, centred and on whole pixels.
ImRect fit_image_rect(Size frame, const ImRect& area) {
    const ImVec2 frame_size(static_cast<float>(frame.width), static_cast<float>(frame.height));
    const float zoom = ImMin(area.GetWidth() / frame_size.x, area.GetHeight() / frame_size.y);
    const ImVec2 size = ImMax(ImFloor(frame_size * zoom + ImVec2(0.5F, 0.5F)), {1, 1});
    const ImVec2 corner = ImFloor(area.GetCenter() - size / 2);
    return {corner, corner + size};
}

void draw_handle(const Handle& handle, bool is_lit, const Painter& painter) {
    using enum Handle::Kind;
    const bool has_axis = handle.kind != point && handle.kind != Handle::Kind::free && handle.kind != scale_all;
    const ImU32 color = is_lit     ? palette::yellow
                        : has_axis ? palette::axes[handle.kind == side ? handle.index / 2 : handle.index]
                                   : palette::text;
    painter.polyline(handle.outline, palette::with_alpha(palette::background, 130), 4);
    painter.polyline(handle.outline, color, 2);
    if (!std::ranges::all_of(handle.outline,
                             [&](const Vec3& vertex) { return painter.projection.is_in_front(vertex); }))
        return;

    ImDrawList& draw_list = *painter.draw_list;
    const auto at = [&](size_t vertex) { return painter.to_screen(handle.outline[vertex]); };
    const ImVec2 tip = at(handle.outline.size() - 1);
    if (handle.kind == arrow) {
        const ImVec2 along = (tip - at(0)) * (px(13) * ImInvLength(tip - at(0), 0));
        const ImVec2 across(-0.38F * along.y, 0.38F * along.x);
        draw_list.AddTriangleFilled(tip + along * 0.6F, tip - along * 0.4F + across, tip - along * 0.4F - across,
                                    color);
    } else if (handle.kind == plane) {
        draw_list.AddQuadFilled(at(0), at(1), at(2), at(3), palette::with_alpha(color, 70));
    } else if (handle.kind == side || handle.kind == scale_axis) {
        draw_list.AddRectFilled(tip - ImVec2(px(6), px(6)), tip + ImVec2(px(6), px(6)), palette::background, px(2));
        draw_list.AddRectFilled(tip - ImVec2(px(5), px(5)), tip + ImVec2(px(5), px(5)), color, px(1));
    } else if (handle.outline.size() == 1) {
        painter.dot(handle.origin, 5, color);
    }
}

/// In the plane of the handle, or else in the one of the world's that best faces the eye. It fades with distance.
void draw_snap_grid(const Handle& handle, double step, const Painter& painter) {
    constexpr int reach = 16;
    const int normal =
        dominant_axis(handle.kind == Handle::Kind::plane ? handle.direction : painter.projection.view.forward);
    Vec3 center = glm::round(handle.origin / step) * step;
    center[normal] = handle.origin[normal];
    for (const int turn : {1, 2}) {
        Vec3 along(0.0);
        Vec3 across(0.0);
        along[(normal + turn) % 3] = across[(normal + 3 - turn) % 3] = step;
        for (int line = -reach; line <= reach; ++line) {
            for (int cell = -reach; cell < reach; ++cell) {
                const double alpha = 90 * (1 - std::hypot(line, cell + 0.5) / reach);
                const Vec3 from = center + across * static_cast<double>(line) + along * static_cast<double>(cell);
                if (alpha > 0)
                    painter.line(from, from + along, palette::with_alpha(palette::text, static_cast<uint32_t>(alpha)));
            }
        }
    }
}

Vec2 mouse() {
    return from_gui(ImGui::GetMousePos());
}

}  // namespace

bool is_dragging() {
    return ImGui::IsAnyItemActive() &&
           (ImGui::IsMouseDragging(0) || ImGui::IsMouseDragging(1) || ImGui::IsMouseDragging(2));
}

bool Viewport::is_zooming() const {
    return since_zoom_ && since_zoom_->seconds() < debounce_seconds;
}

void Viewport::show(ImTextureID texture, const ImRect& area) {
    const ImRect image_rect = fit_image_rect(editor_.document.scene()->output.size, area);
    debounce_resize({static_cast<int>(image_rect.GetWidth()), static_cast<int>(image_rect.GetHeight())});

    begin_panel("viewport", area, {0, 0}, ImGuiWindowFlags_NoBackground);
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    if (editor_.shows_alpha()) {
        ImGui::RenderColorRectWithAlphaCheckerboard(&draw_list, image_rect.Min, image_rect.Max,
                                                    palette::with_alpha(palette::background, 200), px(16), {0, 0});
    }
    draw_list.AddImage(texture, image_rect.Min, image_rect.Max);

    // The notices are drawn on top, but come first, since the first item under the mouse gets the click.
    ImDrawListSplitter layers;
    layers.Split(&draw_list, 2);
    layers.SetCurrentChannel(&draw_list, 1);
    show_notices(editor_, area);
    layers.SetCurrentChannel(&draw_list, 0);

    ImGui::SetCursorScreenPos(area.Min);
    ImGui::InvisibleButton("image", area.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
    if (const std::optional<View>& view = editor_.status().view)
        edit(Painter(*view, image_rect), ImGui::IsItemHovered());
    if (!drag_) move_camera(image_rect);
    layers.Merge(&draw_list);
    ImGui::End();
}

bool Viewport::has_marker(const SceneObject& object) const {
    if (object.id == editor_.selection || is_outlined(editor_, object)) return true;
    // These have no true place, or would be in the middle of every view.
    const bool is_steady_force =
        object.kind == ObjectKind::force && (object.type == Wind::type || object.type == Gravity::type);
    const bool is_boundless = object.type == Plane::type && !object.is_solid;
    return object.kind == ObjectKind::camera
               ? editor_.orbit_camera.has_value()
               : object.kind != ObjectKind::sun && object.kind != ObjectKind::camera_target && !is_steady_force &&
                     !is_boundless;
}

std::vector<Pick> Viewport::pick(const Painter& painter, double time) {
    return pick_objects(editor_.objects().all(), time, painter.projection, mouse(), px(pick_reach),
                        [this](const SceneObject& object) {
                            return is_outlined(editor_, object) ? Pickable::wireframe_too
                                   : has_marker(object)         ? Pickable::marker_and_solid
                                                                : Pickable::no;
                        });
}

void Viewport::draw_near_markers(const Painter& painter, double time) {
    for (const SceneObject& object : editor_.objects().all()) {
        const std::optional<Vec3> position =
            !object.is_part && has_marker(object) ? object.position_at(time) : std::nullopt;
        if (!position) continue;
        const double nearness = 1 - glm::distance(painter.projection.to_screen(*position), mouse()) / px(marker_radius);
        if (nearness > 0)
            painter.dot(
                *position, 3,
                palette::with_alpha(color_of(object), static_cast<uint32_t>(255 * std::min(2 * nearness, 1.0))));
    }
}

/// A press on a marker starts to drag its object at once, with any tool.
void Viewport::press(const Painter& painter, const Handle* handle, std::span<const Pick> picks) {
    std::vector<Handle> handles;
    if (handle == nullptr && !picks.empty() && picks[0].is_marker) {
        editor_.select(picks[0].id);
        handles = selection_handles(editor_, Tool::move, painter.projection, px(gizmo_length));
        const auto center = std::ranges::find(handles, Handle::Kind::free, &Handle::kind);
        if (center != handles.end()) handle = &*center;
    }
    if (handle != nullptr && editor_.selection)
        drag_.emplace(editor_, *editor_.selection, HandleDrag(*handle, painter.projection, mouse()));
}

/// Another click in the same place goes on to the next object there.
void Viewport::click(std::span<const Pick> picks) {
    if (picks.empty()) return drag_ ? void() : editor_.select(std::nullopt);
    const auto current =
        std::ranges::find_if(picks, [&](const Pick& each) { return each.id == selection_before_press_; });
    editor_.select(picks[current == picks.end() ? 0 : (current - picks.begin() + 1) % picks.size()].id);
}

void Viewport::edit(const Painter& painter, bool is_hovered) {
    const double time = editor_.is_playing ? editor_.status().view_time : editor_.scene_time();
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActivated()) has_dragged_ = false;
    has_dragged_ = has_dragged_ || (ImGui::IsItemActive() && is_dragging());
    if (drag_ && has_dragged_) drag_->update(mouse(), {editor_.snaps != io.KeyCtrl, io.KeyShift});

    const std::vector<Handle> handles = selection_handles(editor_, editor_.tool, painter.projection, px(gizmo_length));
    const bool is_pointing = is_hovered && !(ImGui::IsItemActive() && has_dragged_);
    const Handle* handle = is_pointing ? handle_at(handles, painter.projection, mouse(), px(pick_reach)) : nullptr;
    const std::vector<Pick> picks = is_pointing ? pick(painter, time) : std::vector<Pick>();
    if (ImGui::IsItemActivated() && ImGui::IsMouseDown(0)) {
        selection_before_press_ = editor_.selection;
        press(painter, handle, picks);
    } else if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(0) && !has_dragged_) {
        click(picks);
    }
    if (drag_ && !ImGui::IsItemActive()) {
        drag_->finish();
        drag_.reset();
    }

    const bool shows_hints = is_pointing && handle == nullptr && editor_.shows_panels;
    draw_probes(editor_, painter);
    if (shows_hints) draw_near_markers(painter, time);
    draw_objects(editor_, shows_hints && !picks.empty() ? std::optional(picks[0].id) : editor_.hovered_in_outline, time,
                 painter);
    if (drag_) handle = &drag_->handle();
    if (const std::optional<double> step = drag_ ? drag_->grid_step() : std::nullopt)
        draw_snap_grid(*handle, *step, painter);
    for (const Handle& each : handles)
        draw_handle(each, handle != nullptr && each.kind == handle->kind && each.index == handle->index, painter);
    if (drag_ && has_dragged_)
        painter.tag(ImGui::GetMousePos() + ImVec2(px(16), px(22)), drag_->readout(), palette::text);
}

void Viewport::cancel_drag() {
    if (drag_) drag_->cancel();
    drag_.reset();
    ImGui::ClearActiveID();
}

void Viewport::move_camera(const ImRect& image_rect) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        editor_.ensure_orbit_camera().zoom(io.MouseWheel);
        since_zoom_.emplace();
    }

    const Vec2 drag = from_gui(io.MouseDelta) / double{image_rect.GetHeight()};
    if (!ImGui::IsItemActive() || !is_dragging() || drag == Vec2(0.0)) return;
    io.MouseDown[0] && !io.KeyShift ? editor_.ensure_orbit_camera().orbit(drag)
                                    : editor_.ensure_orbit_camera().pan(drag);
}

void Viewport::debounce_resize(Size size) {
    if (std::exchange(pending_size_, size) != size) since_resize_.lap();
    if (image_size_.area() == 0 || since_resize_.seconds() > debounce_seconds) image_size_ = size;
}

}  // namespace plume::preview
