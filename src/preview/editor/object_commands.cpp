#include "preview/editor/object_commands.h"

#include "preview/document/scene_edits.h"
#include "preview/objects/keyframes.h"
#include "preview/rounding.h"
#include "scene/effects/rescale.h"

namespace plume::preview {

namespace {

/// Shows why not, if there is no selection or the draft no longer matches the scene that plays.
std::optional<ObjectId> editable_selection(EditorState& editor) {
    if (!editor.require_valid_draft()) return std::nullopt;
    if (editor.selected_object() == nullptr) editor.show_toast("Nothing is selected");
    return editor.selection;
}

bool key_camera(EditorState& editor) {
    Camera& camera = editor.document.draft().camera;
    if (!camera.from.empty() || camera.orbit) {
        editor.show_toast(
            fmt::format("The camera follows its {}; leave that out to key it", camera.orbit ? "orbit" : "model"));
        return false;
    }

    const double time = editor.scene_time();
    set_key(camera.position, time);
    set_key(camera.target, time);
    if (const std::optional<OrbitCamera> free_view = std::exchange(editor.orbit_camera, std::nullopt)) {
        Camera seen = free_view->camera(editor.document.scene()->camera);
        scale_lengths(slot(seen), 1 / editor.document.scene()->scale);
        set_value_at(camera.position, time, seen.position.min);
        set_value_at(camera.target, time, seen.target.min);
        if (camera.ortho_height && seen.ortho_height) {
            set_key(*camera.ortho_height, time);
            set_value_at(*camera.ortho_height, time, seen.ortho_height->min);
        }
    }
    return true;
}

bool key_object(EditorState& editor, ObjectId id) {
    Scene draft = editor.document.draft();
    const Transformable object(draft, *editor.document.scene(), id, editor.scene_time());
    if (object.position == nullptr || !can_be_keyed({object.position, ValueKind::vector})) {
        editor.show_toast("Its position cannot be keyed. A diamond in the inspector keys any field that can be");
        return false;
    }

    set_key(*object.position, object.time);
    if (object.rotation != nullptr && can_be_keyed({object.rotation, ValueKind::vector}) &&
        (editor.tool == Tool::turn || is_keyed(*object.rotation))) {
        if (object.pivot != nullptr && *object.rotation == VectorValue()) *object.pivot = object.origin;
        set_key(*object.rotation, object.time);
    }
    editor.document.draft() = std::move(draft);
    return true;
}

/// How far the selection has been moved from the object that it was last duplicated from.
Vec3 offset_from_original(EditorState& editor) {
    if (!editor.last_duplicate || editor.last_duplicate->second != editor.selection) return Vec3(0.0);
    const SceneObject* original = editor.objects().find(editor.last_duplicate->first);
    const std::optional<Vec3> from = original != nullptr ? original->position_at(editor.scene_time()) : std::nullopt;
    const std::optional<Vec3> to = editor.selected_object()->position_at(editor.scene_time());
    return from && to ? *to - *from : Vec3(0.0);
}

/// A model's props go with it.
void remove_props_of(const std::string& model, World& world) {
    std::erase_if(world.props, [&](const Prop& prop) {
        const auto* surface = std::get_if<ModelSurface>(&prop.geometry);
        return surface != nullptr && (surface->node == model || surface->node.starts_with(model + "/"));
    });
}

}  // namespace

void key_selection(EditorState& editor) {
    if (!editor.require_valid_draft()) return;
    const SceneObject* object = editor.selected_object();
    const bool is_camera =
        object == nullptr || object->kind == ObjectKind::camera || object->kind == ObjectKind::camera_target;
    const std::string name = is_camera              ? "the camera"
                             : object->name.empty() ? fmt::format("the {}", object->type)
                                                    : object->name;
    if (!(is_camera ? key_camera(editor) : key_object(editor, object->id))) return;
    editor.is_playing = false;
    editor.commit_edit();
    editor.show_toast(fmt::format("Keyed {} at {:.2f} s", name, editor.time()));
}

Slot keyed_settings(EditorState& editor) {
    Scene& draft = editor.document.draft();
    const std::optional<ObjectSettings> settings =
        editor.selection ? settings_of(draft, *editor.selection) : std::nullopt;
    return settings ? settings->slot : slot(draft.camera);
}

void duplicate_selection(EditorState& editor) {
    std::optional<ObjectId> id = editable_selection(editor);
    if (!id) return;
    Scene& draft = editor.document.draft();
    const std::optional<ListSlot> list = list_of(draft, *id);
    if (!list) return editor.show_toast("A scene has only one of those");

    const ObjectId original = *id;
    const Vec3 offset = offset_from_original(editor);

    // The copy goes last, since the random numbers of a force depend on its index.
    const size_t index = list->size();
    const std::string name = item_name(list->item(id->item()));
    const std::string new_name = name.empty() ? "" : unused_name(*list, name);
    append_copy(*list, id->item(), editor.document.assets());
    for (const Field& field : fields_in(list->item(index))) {
        if (field.name == "name") *std::get<StringSlot>(field.slot.kind).value = new_name;
    }
    if (id->kind == ObjectKind::model) draft.world.props.push_back({ModelSurface{new_name}});

    (id->kind == ObjectKind::source ? id->source : id->index) = index;
    editor.document.apply_draft();
    if (offset != Vec3(0.0) && editor.document.edit_error().empty()) {
        const Transformable copy(editor.document.draft(), *editor.document.scene(), *id, editor.scene_time());
        // The marker of a wind moves when it is turned, but it has no position.
        if (copy.can_move()) copy.apply({Manipulation::Kind::move, offset});
    } else {
        editor.show_toast("Drag the copy off the original. Duplicating it then repeats that step");
    }
    editor.commit_edit();
    editor.select(id);
    editor.last_duplicate = {original, *id};
}

void remove_object(EditorState& editor) {
    const std::optional<ObjectId> id = editable_selection(editor);
    if (!id) return;
    Scene& draft = editor.document.draft();
    const std::vector<std::string> emitters = emitter_names(draft);
    if (id->kind == ObjectKind::model) remove_props_of(draft.models[id->index].name, draft.world);

    if (const std::optional<ListSlot> list = list_of(draft, *id)) {
        erase_item(*list, id->item(), editor.document.assets());
    } else if (id->kind == ObjectKind::region) {
        draft.forces[id->index].region.reset();
    } else if (id->kind == ObjectKind::hearth) {
        draft.world.lights.hearth.reset();
    } else {
        return editor.show_toast("Every scene has one of those");
    }
    fix_up_emitters(emitters, draft);
    editor.last_duplicate.reset();
    editor.select(std::nullopt);
    editor.commit_edit();
}

void delete_selection(EditorState& editor) {
    const std::optional<double> time = std::exchange(editor.selected_key, std::nullopt);
    if (!time) return remove_object(editor);
    remove_keys(keyed_settings(editor), *time);
    editor.commit_edit();
}

void frame_selection(EditorState& editor) {
    Bounds bounds;
    const SceneObject* selected = editor.selected_object();
    for (const SceneObject& object : editor.objects().all()) {
        const bool is_scenery =
            object.kind > ObjectKind::sun && object.type != Plane::type && object.kind != ObjectKind::force;
        if (selected != nullptr ? &object == selected : is_scenery && !object.is_part)
            bounds.grow(editor.objects().bounds_of(object.id, editor.scene_time()));
    }
    if (bounds.empty()) return editor.show_toast("There is nothing there to frame");
    // The particles go beyond the shapes that emit them, and mostly upwards.
    if (selected == nullptr || selected->kind == ObjectKind::effect || selected->kind == ObjectKind::emitter)
        bounds.max.y += 0.5 * glm::length(bounds.size());
    editor.ensure_orbit_camera().frame(bounds);
}

std::vector<Handle> selection_handles(EditorState& editor, Tool tool, const ScreenProjection& projection,
                                      double pixels) {
    const SceneObject* object = editor.selected_object();
    if (object == nullptr || !editor.document.edit_error().empty()) return {};
    const std::optional<Vec3> marker = object->position_at(editor.scene_time());
    if (!marker) return {};
    Scene scene = editor.document.authored();
    return make_handles(Transformable(scene, *editor.document.scene(), object->id, editor.scene_time()), *marker, tool,
                        projection, pixels);
}

ObjectDrag::ObjectDrag(EditorState& editor, ObjectId id, HandleDrag drag)
    : editor_(editor),
      id_(id),
      drag_(std::move(drag)),
      draft_(editor.document.authored()),
      loaded_(editor.document.scene()),
      frame_(editor.frame()),
      time_(editor.scene_time()) {
    // The press may have committed a typed value, which is an undo step of its own.
    editor.end_edit();
    // A reload from now on would be overwritten by `draft_`.
    editor.document.begin_edit();
}

void ObjectDrag::update(Vec2 pixel, HandleDrag::Modifiers modifiers) {
    const Manipulation next = drag_.update(pixel, modifiers);
    snaps_ = modifiers.snaps;
    if (const std::optional<Manipulation> last = std::exchange(manipulation_, next);
        last && last->amount == next.amount)
        return;

    Scene& draft = editor_.document.draft() = draft_;
    const Transformable object(draft, *loaded_, id_, time_);
    if (object.is_animated() && std::exchange(editor_.is_playing, false)) editor_.seek(frame_);  // the key is set there
    object.apply(next);
    editor_.document.apply_draft();
}

void ObjectDrag::finish() {
    editor_.resimulates_after_edit = manipulation_.has_value();
    editor_.end_edit();
}

void ObjectDrag::cancel() {
    editor_.document.draft() = draft_;
    editor_.document.apply_draft();
    finish();
}

std::optional<double> ObjectDrag::grid_step() const {
    const bool moves = manipulation_ && manipulation_->kind != Manipulation::Kind::turn &&
                       manipulation_->kind != Manipulation::Kind::scale;
    return moves && snaps_ ? std::optional(drag_.grid_step()) : std::nullopt;
}

std::string ObjectDrag::readout() const {
    if (!manipulation_) return "";
    const Vec3& amount = manipulation_->amount;
    if (manipulation_->kind == Manipulation::Kind::turn)
        return fmt::format("{:g}°", glm::dot(amount, handle().direction) + 0.0);
    if (manipulation_->kind == Manipulation::Kind::scale)
        return fmt::format("×{:g}", amount[static_cast<int>(handle().index)]);

    const auto at = [&](int axis) {
        return round_to_precision(handle().origin[axis] + amount[axis], manipulation_->precision);
    };
    return fmt::format("{:g}, {:g}, {:g}{}", at(0), at(1), at(2),
                       snaps_ ? fmt::format("  (grid {:g} m)", drag_.grid_step()) : "");
}

}  // namespace plume::preview
