#include "preview/ui/viewport/overlays.h"

#include "preview/editor/object_commands.h"
#include "preview/objects/keyframes.h"

namespace plume::preview {

namespace {

/// Nothing for a prop, which is seen in the image itself.
std::optional<Overlay> overlay_of(const SceneObject& object) {
    switch (object.kind) {
        case ObjectKind::camera:
        case ObjectKind::camera_target:
            return Overlay::camera;
        case ObjectKind::sun:
        case ObjectKind::hearth:
        case ObjectKind::lamp:
            return Overlay::lights;
        case ObjectKind::effect:
        case ObjectKind::emitter:
            return Overlay::emitters;
        case ObjectKind::force:
            return object.type == Air::type ? Overlay::air : Overlay::forces;
        case ObjectKind::source:
            return Overlay::air;
        case ObjectKind::region:
            return Overlay::forces;
        case ObjectKind::collider:
            return Overlay::colliders;
        case ObjectKind::model:
            return Overlay::models;
        case ObjectKind::prop:
            break;
    }
    return std::nullopt;
}

/// Draws labels so that they do not cover each other.
class LabelStack {
public:
    explicit LabelStack(const Painter& painter) : painter_(painter) {}

    void add(const Vec3& position, std::string_view text, ImU32 color) {
        constexpr size_t max_labels = 100;
        if (!painter_.is_in_view(position) || taken_.size() == max_labels) return;
        ImVec2 left = painter_.to_screen(position) + ImVec2(px(10), px(13));
        for (const ImVec2 other : taken_) {
            if (std::abs(other.y - left.y) < px(19) && std::abs(other.x - left.x) < px(60)) left.y = other.y + px(19);
        }
        taken_.push_back(left);
        painter_.tag(left, text, color);
    }

private:
    const Painter& painter_;
    std::vector<ImVec2> taken_;
};

void draw_wireframe(const SceneObject& object, double time, bool is_prominent, const Painter& painter) {
    // A dense mesh is drawn fainter, or it would hide what is inside it.
    const uint32_t opacity =
        (object.wireframe->lines.size() > 400 ? 120 : 255) / (is_prominent && !object.is_part ? 1 : 2);
    const ImU32 color = palette::with_alpha(color_of(object), opacity);
    const Pose pose = object.pose_at(time);
    for (const auto& [from, to] : object.wireframe->lines) painter.line(pose.to_world(from), pose.to_world(to), color);
}

/// Each node is a dot, joined to its parent. The one under the mouse shows the name that `attach` takes.
void draw_nodes(const SceneObject& object, double time, const Painter& painter, LabelStack& labels) {
    constexpr size_t max_named_nodes = 12;
    const std::vector<ModelNode>& nodes = object.rig->model().nodes;
    const std::vector<glm::dmat4> transforms = object.rig->world_transforms(time);
    for (size_t index = 0; index < nodes.size(); ++index) {
        const Vec3 position = transforms[index][3];
        if (nodes[index].parent >= 0) painter.line(position, transforms[nodes[index].parent][3], color_of(object));
        painter.dot(position, 2, color_of(object));
        const bool is_under_mouse = ImLengthSqr(painter.to_screen(position) - ImGui::GetMousePos()) < px(14) * px(14);
        if (!nodes[index].name.empty() && (nodes.size() <= max_named_nodes || is_under_mouse))
            labels.add(position, object.name + "/" + nodes[index].name, color_of(object));
    }
}

void draw_path(EditorState& editor, const SceneObject& object, const Painter& painter) {
    constexpr int steps = 240;
    if (!object.anchor) return;
    const std::vector<double> keys = key_times(keyed_settings(editor));
    const double end = std::max(editor.document.scene()->end_time(), keys.empty() ? 0 : keys.back());
    std::vector<Vec3> path;
    for (int step = 0; step <= steps; ++step)
        path.push_back(object.pose_at(end * step / steps).to_world(*object.anchor));
    if (std::ranges::count(path, path[0]) == std::ssize(path)) return;

    painter.polyline(path, palette::with_alpha(palette::background, 140), 3);
    painter.polyline(path, palette::yellow);
    for (const double key : keys) {
        const Vec3 position = object.pose_at(key).to_world(*object.anchor);
        if (painter.is_in_view(position))
            draw_icon(Icon::key_set, painter.to_screen(position),
                      key == editor.selected_key ? palette::text : palette::yellow);
    }
}

}  // namespace

ImU32 color_of(const SceneObject& object) {
    constexpr std::array colors{palette::violet, palette::blue,   palette::green, palette::cyan, palette::cyan,
                                palette::green,  palette::yellow, palette::red,   palette::text};
    const std::optional<Overlay> overlay = overlay_of(object);
    return object.kind == ObjectKind::effect ? palette::accent
           : overlay                         ? colors[static_cast<size_t>(*overlay)]
                                             : palette::label;
}

std::string label_of(const SceneObject& object) {
    return object.name.empty() ? std::string(object.type) : object.name;
}

bool is_outlined(const EditorState& editor, const SceneObject& object) {
    const std::optional<Overlay> overlay = overlay_of(object);
    // The camera cannot see itself.
    return overlay && editor.shows(*overlay) && (overlay != Overlay::camera || editor.orbit_camera);
}

void draw_objects(EditorState& editor, std::optional<ObjectId> hovered, double time, const Painter& painter) {
    const SceneObject* selected = editor.selected_object();
    const auto is_prominent = [&](const SceneObject& object) {
        return object.id == editor.selection || object.id == hovered;
    };
    // A selected effect shows what it emits from, and an air and its sources show each other.
    const auto is_drawn = [&](const SceneObject& object) {
        const bool shares_air = selected != nullptr && overlay_of(*selected) == Overlay::air &&
                                overlay_of(object) == Overlay::air && !object.is_part &&
                                object.id.index == selected->id.index;
        const bool is_scenery_part =
            object.is_part && overlay_of(object) != Overlay::emitters && overlay_of(object) != Overlay::air;
        return is_outlined(editor, object) || shares_air || (is_prominent(object) && !is_scenery_part);
    };

    for (const SceneObject& object : editor.objects().all()) {
        if (is_drawn(object)) draw_wireframe(object, time, is_prominent(object), painter);
    }
    if (selected != nullptr) draw_path(editor, *selected, painter);

    LabelStack labels(painter);
    for (const SceneObject& object : editor.objects().all()) {
        if (object.rig && is_outlined(editor, object)) draw_nodes(object, time, painter, labels);
        const std::optional<Vec3> position = is_drawn(object) ? object.position_at(time) : std::nullopt;
        if (!position || (object.is_part && object.kind != ObjectKind::effect)) continue;
        painter.dot(*position, 3, color_of(object));
        if (&object != selected && !object.is_part) labels.add(*position, label_of(object), color_of(object));
    }
}

}  // namespace plume::preview
