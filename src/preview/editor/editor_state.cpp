#include "preview/editor/editor_state.h"

#include <fmt/core.h>

#include "scene/effects/rescale.h"

namespace plume::preview {
namespace {

constexpr double poll_interval_seconds = 0.09;

/// In seconds: long enough to read the message.
double toast_duration(const std::string& message) {
    return 1.5 + 0.03 * static_cast<double>(message.size());
}

}  // namespace

EditorState::EditorState(Document initial, const PlayerDevice& device, std::function<void()> wake)
    : document(std::move(initial)), render_path(document.name() + ".mp4"), player_thread_(device, std::move(wake)) {
    mutes.resize_to(document.draft());
    request_.scene = document.scene();
}

void EditorState::poll() {
    if (std::optional<PlayerUpdate> update = player_thread_.poll_update()) {
        status_ = std::move(update->status);
        if (update->frame) frame_ = std::move(update->frame);
        if (!update->message.empty()) show_toast(std::move(update->message));
    }
    if (since_toast_.seconds() > toast_duration(toast_)) toast_.clear();
    if (since_poll_.seconds() < poll_interval_seconds) return;
    since_poll_.lap();
    if (render_process) render_process->poll();
    if (!document.poll()) return;
    resimulate();
    show_toast("Reloaded");
}

void EditorState::submit_request(Size image_size, bool is_interacting) {
    mutes.resize_to(document.draft());
    if (base_scene_ != document.scene() || base_tweaks_ != tweaks || base_mutes_ != mutes) {
        std::tie(base_scene_, base_tweaks_, base_mutes_) = std::tie(document.scene(), tweaks, mutes);
        request_.scene = std::make_shared<const Scene>(with_tweaks(*base_scene_, tweaks, mutes));
    }
    request_.assets_version = document.assets_version();
    request_.orbit_camera = orbit_camera;
    request_.size = image_size;
    request_.shows_snow = !tweaks.hides_snow;
    request_.probes = probe_request();
    request_.is_playing = is_playing;
    request_.repeats = repeats;
    request_.is_interacting = is_interacting;
    request_.scene_name = document.name();
    if (request_ == sent_request_) return;
    ++request_.sequence_number;
    player_thread_.request(sent_request_ = request_);
}

ProbeRequest EditorState::probe_request() {
    ProbeRequest probes{.plate = shows(Overlay::camera) && orbit_camera};
    if (shows(Overlay::wind)) probes.wind_emitter = wind_probe_emitter();
    if (!shows(Overlay::slice)) return probes;
    probes.slice = slice_field;
    if (const SceneObject* object = selected_object()) probes.slice_point = object->position_at(scene_time());
    return probes;
}

const SceneObjects& EditorState::objects() {
    if (std::exchange(objects_scene_, document.scene()) != document.scene())
        objects_.update(*document.scene(), document.authored(), document.assets_version());
    return objects_;
}

const SceneObject* EditorState::selected_object() {
    const SceneObject* object = selection ? objects().find(*selection) : nullptr;
    if (object == nullptr && document.edit_error().empty()) selection.reset();  // undone, or gone from the file
    return object;
}

void EditorState::select(std::optional<ObjectId> id) {
    if (std::exchange(selection, id) != id) selected_key.reset();
    if (id) search.clear();  // the inspector shows the selection
    if (id && id->kind == ObjectKind::emitter) expanded_items["emitters"] = id->index;
}

void EditorState::toggle(Overlay overlay) {
    bool& is_on = overlays[static_cast<size_t>(overlay)];
    if (overlay == Overlay::slice && is_on) {
        slice_field = static_cast<SliceField>((static_cast<size_t>(slice_field) + 1) % slice_field_names.size());
        if (slice_field != SliceField::speed) return;
    }
    is_on = !is_on;
}

bool EditorState::require_valid_draft() {
    if (!document.edit_error().empty()) show_toast("Fix the edit or undo it first");
    return document.edit_error().empty();
}

void EditorState::commit_edit() {
    document.apply_draft();
    document.end_edit();
    resimulate();
}

void EditorState::end_edit() {
    document.end_edit();
    // While it plays, the particles soon show the change by themselves.
    if (std::exchange(resimulates_after_edit, false) && !is_playing) resimulate();
}

int64_t EditorState::frame() const {
    if (status_.seek_number == request_.seek_number) return status_.frame + request_.steps - status_.steps;
    return request_.seek_frame.value_or(status_.frame) + request_.steps;
}

bool EditorState::shows_alpha() const {
    const OutputSettings& output = document.scene()->output;
    return output.transparent && output.alpha != AlphaMode::premultiplied;
}

std::optional<size_t> EditorState::wind_probe_emitter() const {
    const size_t count = document.scene()->emitters.size();
    if (count == 0) return {};
    return std::min(expanded_items.at("emitters").value_or(0), count - 1);
}

std::string EditorState::title() const {
    const bool has_error = !document.disk_error().empty() || !document.edit_error().empty() || !status_.error.empty();
    return fmt::format("{}{} - Plume{}{}{}", document.name(), document.is_modified() ? "*" : "",
                       is_playing ? "" : (is_exact() ? " (paused)" : " (refining)"), is_live() ? " (live)" : "",
                       has_error ? " (error)" : "");
}

void EditorState::show_toast(std::string message) {
    toast_ = std::move(message);
    since_toast_.lap();
}

void EditorState::resimulate() {
    // During playback, only the player thread knows the current frame.
    const bool is_frame_known = !is_playing || (status_.seek_number != request_.seek_number && request_.seek_frame);
    request_.seek_frame = is_frame_known ? std::optional(frame()) : std::nullopt;
    request_.steps = request_.snow_clear_count = 0;
    ++request_.seek_number;
}

void EditorState::seek(int64_t frame) {
    if (tweaks.any()) show_toast("Back to the scene as it renders");
    tweaks = {};
    resimulate();
    request_.seek_frame = std::max<int64_t>(frame, 0);
}

void EditorState::step(int frames) {
    is_playing = false;
    if (frames < 0) return seek(frame() + frames);
    request_.steps += frames;
}

OrbitCamera& EditorState::ensure_orbit_camera() {
    return orbit_camera
               ? *orbit_camera
               : orbit_camera.emplace(document.scene()->camera, scene_time(), document.scene()->world.ground_height());
}

void EditorState::reset_view_and_snow() {
    orbit_camera.reset();
    const bool has_snow = document.scene()->snow.has_value();
    if (has_snow) ++request_.snow_clear_count;
    show_toast(has_snow ? "Camera reset, snow cleared" : "Camera reset");
}

void EditorState::use_view_as_camera() {
    if (!orbit_camera) return show_toast("This is the scene's camera already; drag the image to move it");
    if (animated_camera_fields().empty()) return replace_camera();
    prompt = Prompt::replace_camera;
}

std::vector<std::string_view> EditorState::animated_camera_fields() const {
    const Camera& camera = document.scene()->camera;
    std::vector<std::string_view> names;
    if (!camera.position.is_constant()) names.emplace_back("position");
    if (!camera.target.is_constant()) names.emplace_back("target");
    if (camera.node) names.emplace_back("node");
    if (!camera.roll.is_constant()) names.emplace_back("roll");
    if (camera.orbit) names.emplace_back("orbit");
    if (!camera.fov.is_constant()) names.emplace_back("fov");
    if (camera.ortho_height && !camera.ortho_height->is_constant()) names.emplace_back("ortho_height");
    return names;
}

void EditorState::replace_camera() {
    dismiss_prompt();
    if (!orbit_camera) return;
    Camera camera = orbit_camera->camera(document.scene()->camera);
    scale_lengths(slot(camera), 1 / document.scene()->scale);
    document.draft().camera = camera;
    document.apply_draft();
    document.end_edit();
    orbit_camera.reset();
    show_toast("This view is now the scene's camera");
}

void EditorState::take_screenshot() {
    ++request_.screenshot_count;
    show_toast("Drawing the screenshot");
}

void EditorState::undo() {
    show_toast(document.can_undo() ? "Undone" : "Nothing to undo");
    document.undo();
    if (!is_playing) resimulate();
}

void EditorState::redo() {
    show_toast(document.can_redo() ? "Redone" : "Nothing to redo");
    document.redo();
    if (!is_playing) resimulate();
}

void EditorState::reload() {
    if (!document.reload()) return;
    resimulate();
    show_toast("Reloaded; undo brings your edits back");
}

void EditorState::write_to(const std::filesystem::path& file) {
    try {
        document.save_as(file);
        show_toast("Saved " + file.string());
        should_exit = quits_after_save_;
    } catch (const std::runtime_error& error) {
        show_toast(fmt::format("Not saved: {}", error.what()));
    }
    dismiss_prompt();
}

void EditorState::save() {
    if (document.file().empty()) return prompt_save_as();
    save_path = document.file().string();
    if (!document.would_overwrite()) return write_to(save_path);
    prompt = Prompt::overwrite;
}

void EditorState::prompt_save_as() {
    save_path = document.file().empty() ? document.name() + ".json" : document.file().string();
    prompt = Prompt::save_as;
}

void EditorState::confirm_save_as() {
    if (save_path.empty()) return;
    std::error_code ignored;
    if (!std::filesystem::exists(save_path, ignored)) return write_to(save_path);
    if (save_path == document.file()) return save();
    prompt = Prompt::overwrite;
}

void EditorState::prompt_render() {
    if (is_rendering()) return show_toast("A render is running already");
    prompt = Prompt::render;
}

void EditorState::quit() {
    if (document.is_modified() || is_rendering()) {
        prompt = Prompt::quit;
    } else {
        should_exit = true;
    }
}

void EditorState::save_and_quit() {
    quits_after_save_ = true;
    save();
}

void EditorState::dismiss_prompt() {
    prompt = Prompt::none;
    quits_after_save_ = false;
}

void EditorState::start_render() {
    if (render_path.empty()) return;
    dismiss_prompt();
    if (!document.edit_error().empty()) return show_toast("Not rendered: the edit has an error; fix it or undo it");
    try {
        render_process = std::make_unique<RenderProcess>("/proc/self/exe", document, render_path);
        is_playing = false;  // Leaves the cores to the render.
    } catch (const std::runtime_error& error) {
        show_toast(fmt::format("Not rendered: {}", error.what()));
    }
}

}  // namespace plume::preview
