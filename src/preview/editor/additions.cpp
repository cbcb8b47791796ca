#include "preview/editor/additions.h"

#include <nlohmann/json.hpp>

#include "core/errors.h"
#include "core/strings.h"
#include "job/analysis/analyzed_load.h"
#include "media/import/model_loader.h"
#include "media/output/atomic_file.h"
#include "preview/document/scene_edits.h"
#include "preview/objects/keyframes.h"
#include "preview/rounding.h"

namespace plume::preview {

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::string_view starter_text = R"({
  "duration": 5,
  "steps_per_second": 30,
  "camera": { "position": [0, 1.4, 5], "target": [0, 0.8, 0] },
  "post": { "tonemap": "photographic", "bloom": 0.06 },
  "world": {
    "sky": { "zenith": "#0a1226", "horizon": "#34466a" },
    "ground": { "color": "#68645c", "mottle": 0.5, "mottle_size": 0.3 },
    "haze": { "distance": 70 },
    "lights": { "sun": { "direction": [0.6, 0.6, 0.3], "color": "#c8d8f0", "intensity": 0.3 }, "sky": "#46546e" }
  }
}
)";

/// Where something new goes, in the file's units.
struct InsertionPoint {
    Vec3 position;  ///< On the ground, in the middle of the view.
    double size;    ///< A round length that is about a tenth of the view's height there.

    Vec3 at(const Vec3& offset) const { return round_to_precision(position + offset, size / 100); }
    /// The offset is in multiples of `size`, as is the argument of `length`.
    Json json_at(double x, double y, double z) const {
        const Vec3 point = at(size * Vec3(x, y, z));
        return {point.x, point.y, point.z};
    }
    double length(double sizes) const { return round_to_digits(size * sizes, 3); }
};

InsertionPoint insertion_point(const EditorState& editor) {
    const Scene& scene = *editor.document.scene();
    const View view(editor.orbit_camera ? editor.orbit_camera->camera(scene.camera) : scene.camera, scene.output.size,
                    editor.scene_time());
    Vec3 position = view.target();
    position.y = scene.world.ground_height().value_or(position.y);
    return {position / scene.scale, nice_step(0.1 * view.height_at(view.target_depth) / scene.scale)};
}

ObjectId append(EditorState& editor, ObjectKind kind, Json item) {
    const ListSlot list = list_of(editor.document.draft(), {kind}).value_or(ListSlot{});
    const size_t index = list.size();
    if (item.contains("name")) item["name"] = unused_name(list, item["name"].get<std::string>());
    list.resize(index + 1);
    read_json(item.dump(), list.item(index), editor.document.assets());
    return {kind, index};
}

/// `change` edits the draft, and returns what to select. It may throw InputError.
void try_to_add(EditorState& editor, const std::function<std::optional<ObjectId>()>& change) {
    Document& document = editor.document;
    if (!editor.require_valid_draft()) return;
    std::string error;
    try {
        const std::optional<ObjectId> added = change();
        editor.commit_edit();
        error = document.edit_error();
        if (error.empty()) {
            if (editor.is_playing) editor.seek(0);  // a burst would be over, and the run up to here takes time
            editor.last_duplicate.reset();          // it may have the index of a copy that was undone
            return editor.select(added);
        }
        document.undo();
    } catch (const InputError& failure) {
        error = failure.what();
    } catch (const Json::type_error&) {
        error = "a scene cannot name a file whose path is not UTF-8";
    }
    document.draft() = document.authored();
    const size_t cause = error.find("error: ");
    error = error.substr(cause == std::string::npos ? 0 : cause + 7);
    editor.show_toast("Not added: " + error.substr(0, error.find('\n')));
}

/// Relative, if the file is in the scene's folder or below it.
std::string path_in_scene(const EditorState& editor, const fs::path& file) {
    const fs::path& scene = editor.document.file();
    const fs::path relative =
        resolve_path(file).lexically_relative(resolve_path(scene.empty() ? "x" : scene).parent_path());
    return (*relative.begin() == ".." ? resolve_path(file) : relative).string();
}

/// How far the emitters and the props of a scene reach below its origin, as a torch's pole does.
double depth_below_origin(const LoadedScene& effect) {
    SceneObjects objects;
    objects.update(effect.scene, effect.authored, 0);
    double depth = 0;
    for (const SceneObject& object : objects.all()) {
        const bool counts = object.kind == ObjectKind::emitter || (object.kind == ObjectKind::prop && object.is_solid);
        if (counts && !object.wireframe->bounds.empty())
            depth = std::max(depth, -transformed_bounds(object.wireframe->bounds, object.pose_at(0)).min.y);
    }
    return depth;
}

void adopt_camera(const Camera& camera, const InsertionPoint& insertion, const Vec3& origin, Scene& draft) {
    const auto placed = [&](const VectorValue& point) {
        return insertion.at(origin - insertion.position + value_at(point, 0));
    };
    draft.camera.position = placed(camera.position);
    draft.camera.target = placed(camera.target);
    draft.camera.fov = value_at(camera.fov, 0).x;
}

bool is_empty_stage(const Scene& scene) {
    return scene.emitters.empty() && scene.effects.empty() && scene.forces.empty() && scene.models.empty() &&
           scene.colliders.empty() && scene.world.props.empty();
}

ObjectId append_model(EditorState& editor, const fs::path& file) {
    const ObjectId id =
        append(editor, ObjectKind::model, {{"name", file.stem().string()}, {"file", path_in_scene(editor, file)}});
    append(editor, ObjectKind::prop, {{"type", "model"}, {"node", editor.document.draft().models.back().name}});
    return id;
}

std::pair<ObjectKind, Json> basic_item(BasicObject kind, const InsertionPoint& insertion) {
    const Json center = insertion.json_at(0, 1, 0);
    switch (kind) {
        case BasicObject::emitter:
            return {ObjectKind::emitter,
                    {{"name", "emitter"},
                     {"position", center},
                     {"rate", 300},
                     {"size", insertion.length(0.1)},
                     {"drag", 0.5},
                     {"velocity", {{"spread", 20}, {"speed", insertion.length(4)}}}}};
        case BasicObject::volume_fire:
            return {ObjectKind::force,
                    {{"type", "air"},
                     {"center", insertion.json_at(0, 3.5, 0)},
                     {"size", {insertion.length(4), insertion.length(7), insertion.length(4)}},
                     {"cell", insertion.length(0.12)},
                     {"volume", Json::object()},
                     {"sources", Json::array({{{"position", insertion.json_at(0, 0.6, 0)},
                                               {"radius", insertion.length(0.6)},
                                               {"fuel", 1}}})}}};
        case BasicObject::wind:
            return {ObjectKind::force, {{"type", "wind"}, {"velocity", {1, 0, 0}}}};
        case BasicObject::vortex:
            return {ObjectKind::force, {{"type", "vortex"}, {"center", center}, {"radius", insertion.length(2)}}};
        case BasicObject::sphere_collider:
            return {ObjectKind::collider, {{"type", "sphere"}, {"center", center}, {"radius", insertion.size}}};
        case BasicObject::tube_collider:
            return {ObjectKind::collider,
                    {{"type", "tube"},
                     {"path", {center, insertion.json_at(0, 4, 0), insertion.json_at(3, 5, 0)}},
                     {"radius", insertion.length(0.6)}}};
        case BasicObject::box_prop:
            return {ObjectKind::prop,
                    {{"type", "box"},
                     {"center", insertion.json_at(0, 0.5, 0)},
                     {"size", {insertion.size, insertion.size, insertion.size}}}};
        case BasicObject::rocks:
            return {ObjectKind::prop,
                    {{"type", "rock"},
                     {"center", insertion.json_at(0, 0, 0)},
                     {"size", {insertion.length(0.4), insertion.length(0.3), insertion.length(0.35)}},
                     {"count", 60},
                     {"strew", insertion.length(10)},
                     {"material", {{"color", "#6c6c6c"}}}}};
        case BasicObject::lamp:
            break;
    }
    return {ObjectKind::lamp,
            {{"position", insertion.json_at(0, 3, 0)},
             {"intensity", round_to_digits(4 * insertion.size * insertion.size, 2)}}};
}

}  // namespace

SceneSource starter_scene() {
    return {"untitled", std::string(starter_text), {}};
}

void add_effect(EditorState& editor, const std::string& use) {
    try_to_add(editor, [&] {
        Scene& draft = editor.document.draft();
        const LoadedScene effect = load_and_analyze(find_scene(use, editor.document.file().parent_path() / use), {});
        InsertionPoint insertion = insertion_point(editor);
        // The scene's `scale` scales the effect too, so the effect's metres are the file's units.
        const View own_view(effect.scene.camera, effect.scene.output.size, 0);
        insertion.size = std::min(insertion.size, nice_step(0.1 * own_view.height_at(own_view.target_depth)));
        const Vec3 origin = insertion.at({0, draft.world.ground ? depth_below_origin(effect) : 0, 0});
        if (is_empty_stage(draft) && editor.document.file().empty() && !editor.orbit_camera)
            adopt_camera(effect.scene.camera, insertion, origin, draft);
        return append(
            editor, ObjectKind::effect,
            {{"name", fs::path(use).stem().string()}, {"use", use}, {"position", {origin.x, origin.y, origin.z}}});
    });
}

void add_basic_object(EditorState& editor, BasicObject kind) {
    try_to_add(editor, [&] {
        const auto [object_kind, item] = basic_item(kind, insertion_point(editor));
        return append(editor, object_kind, item);
    });
}

void add_image(EditorState& editor, const fs::path& file, ImageUse use) {
    try_to_add(editor, [&]() -> std::optional<ObjectId> {
        const std::string path = path_in_scene(editor, file);
        World& world = editor.document.draft().world;
        if (use == ImageUse::plate) {
            read_json(Json{{"file", path}}.dump(), slot(world.plate.emplace()), editor.document.assets());
            editor.document.draft().output.matte.ground = Visibility::catcher;
            return std::nullopt;
        }
        if (use == ImageUse::sky) {
            read_json(Json{{"file", path}, {"lighting", true}}.dump(), slot(world.sky.emplace()),
                      editor.document.assets());
            return std::nullopt;
        }
        const InsertionPoint insertion = insertion_point(editor);
        return append(editor, ObjectKind::emitter,
                      {{"name", file.stem().string()},
                       {"position", insertion.json_at(0, 3, 0)},
                       {"shape", {{"type", "image"}, {"file", path}, {"size", insertion.length(5)}}},
                       {"rate", 30000},
                       {"life", 1},
                       {"size", insertion.length(0.05)},
                       {"velocity", {0, insertion.length(0.1), 0}}});
    });
}

void add_file(EditorState& editor, const fs::path& file) {
    editor.shows_gallery = false;
    const std::string extension = lower_case(file.extension().string());
    const auto is_one_of = [&](std::initializer_list<std::string_view> extensions) {
        return std::ranges::count(extensions, extension) > 0;
    };
    const auto add_prop = [&](std::string_view type) {
        try_to_add(editor, [&] {
            return append(editor, ObjectKind::prop, {{"type", type}, {"file", path_in_scene(editor, file)}});
        });
    };

    if (is_model_path(file)) return try_to_add(editor, [&] { return append_model(editor, file); });
    if (is_one_of({".obj", ".stl", ".ply"})) return add_prop("mesh");
    if (extension == ".vdb") return add_prop("volume");
    if (extension == ".json") return add_effect(editor, path_in_scene(editor, file));
    if (extension == ".svg") return add_image(editor, file, ImageUse::emitter);
    if (extension == ".hdr") return add_image(editor, file, ImageUse::sky);
    if (is_one_of({".mp4", ".mov", ".mkv", ".webm"})) return add_image(editor, file, ImageUse::plate);
    if (!is_one_of({".png", ".jpg", ".jpeg", ".exr"}))
        return editor.show_toast(
            fmt::format("Not added: {} is no model, mesh, VDB, image, video or scene", file.filename().string()));
    editor.dropped_image = file;
    editor.prompt = Prompt::image;
}

}  // namespace plume::preview
