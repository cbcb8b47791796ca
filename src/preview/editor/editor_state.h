#pragma once

#include "core/stopwatch.h"
#include "preview/document/document.h"
#include "preview/editor/render_process.h"
#include "preview/editor/weather_tweaks.h"
#include "preview/objects/gizmo.h"
#include "preview/objects/scene_objects.h"
#include "preview/player/orbit_camera.h"
#include "preview/player/player_thread.h"

namespace plume::preview {

/// The modal dialog that is open.
enum class Prompt { none, save_as, overwrite, quit, render, replace_camera, image };

/// In the order of their number keys.
enum class Overlay { emitters, colliders, wind, air, slice, forces, lights, models, camera };
inline constexpr std::array<std::string_view, 9> overlay_names{
    "Emitters",           "Colliders", "Wind",        "Air box and sources",   "Slice of the air",
    "Forces and regions", "Lights",    "Model nodes", "Camera frame and plate"};

/// The preview's state and commands, independent of the window. Panels and shortcuts show it and act on it.
class EditorState {
public:
    /// `wake` is called from another thread when there is something new to show.
    EditorState(Document initial, const PlayerDevice& device, std::function<void()> wake);

    Document document;
    WeatherTweaks tweaks;
    MuteState mutes;
    std::optional<OrbitCamera> orbit_camera;  ///< Empty while looking through the scene's camera.
    bool is_playing = true;
    bool repeats = true;

    bool shows_panels = true;
    bool shows_help = false;
    bool wants_search_focus = false;
    std::string search;
    /// The item of each list that is open in the inspector.
    std::map<std::string, std::optional<size_t>> expanded_items{{"emitters", 0}, {"forces", 0}, {"colliders", 0}};
    std::array<bool, overlay_names.size()> overlays{};
    SliceField slice_field = SliceField::speed;

    std::optional<ObjectId> selection;
    std::optional<ObjectId> hovered_in_outline;
    std::optional<double> selected_key;  ///< The time of the keys that were last clicked on the timeline.
    std::optional<std::pair<ObjectId, ObjectId>> last_duplicate;  ///< The original and its copy.
    Tool tool = Tool::move;
    bool snaps = false;
    bool resimulates_after_edit = false;
    bool shows_gallery = false;
    bool shows_retime = false;

    std::filesystem::path dropped_image;  ///< While a prompt asks what it is for.

    Prompt prompt = Prompt::none;
    std::string save_path;
    std::string render_path;
    std::unique_ptr<RenderProcess> render_process;
    bool should_exit = false;

    /// Collects updates from the player, the render process and the watched files.
    void poll();
    /// Sends the player a new request, if anything in it has changed.
    void submit_request(Size image_size, bool is_interacting);

    const PlayerStatus& status() const { return status_; }
    /// Returns each new frame once, and otherwise null.
    DisplayFramePointer take_frame() { return std::exchange(frame_, nullptr); }

    bool shows(Overlay overlay) const { return overlays[static_cast<size_t>(overlay)]; }
    /// Of the scene that plays.
    const SceneObjects& objects();
    /// Null if nothing is selected.
    const SceneObject* selected_object();
    void select(std::optional<ObjectId> id);
    /// The frame that is shown, or being sought.
    int64_t frame() const;
    double time() const { return document.scene()->output.fps.time_of(frame()); }
    /// The scene's time at the playhead, which differs from the clip's if it is retimed.
    double scene_time() const { return document.scene()->time_of(frame()); }
    /// Whether the particles or their looks may differ from a render's.
    bool is_live() const { return status_.is_live || tweaks.any(); }
    bool is_exact() const { return status_.is_exact && status_.request_number == request_.sequence_number; }
    bool is_rendering() const { return render_process && render_process->is_running(); }
    /// Whether to show a checkerboard behind the image. Premultiplied glow has no alpha, so it is shown on black.
    bool shows_alpha() const;
    /// The emitter whose air the wind overlay shows: the one open in the inspector, or else the first.
    std::optional<size_t> wind_probe_emitter() const;
    std::string title() const;

    /// Shows a short message over the image for a moment.
    void show_toast(std::string message);
    /// The current message, or empty once it has expired.
    const std::string& toast() const { return toast_; }

    /// Goes to the frame exactly as a render has it, and so drops the tweaks.
    void seek(int64_t frame);
    void step(int frames);
    /// Asks for the exact state at the current frame, discarding any live changes.
    void resimulate();
    /// Whether the draft is the scene that plays, as commands on objects need. If not, it shows a toast.
    bool require_valid_draft();
    /// Applies the draft as one undo step, and shows the scene as it would now render.
    void commit_edit();
    /// Ends the undo step. A paused frame is simulated again if the selection was edited.
    void end_edit();
    /// Switches it on or off. The slice goes through its fields first.
    void toggle(Overlay overlay);

    /// Returns the orbit camera, which starts at the scene's camera if there is none yet.
    OrbitCamera& ensure_orbit_camera();
    void reset_view_and_snow();
    /// Prompts first if that would discard the camera's animation.
    void use_view_as_camera();
    void replace_camera();
    /// The camera's fields that vary over time, all of which `replace_camera` makes constant.
    std::vector<std::string_view> animated_camera_fields() const;
    void take_screenshot();
    void undo();
    void redo();
    void reload();

    /// Each of these three may first open a prompt.
    void save();
    void confirm_save_as();
    void quit();
    void prompt_save_as();
    void prompt_render();
    void confirm_overwrite() { write_to(save_path); }
    void save_and_quit();
    void dismiss_prompt();
    void start_render();

private:
    ProbeRequest probe_request();
    void write_to(const std::filesystem::path& file);

    PlayerThread player_thread_;
    PlayerRequest request_;
    PlayerRequest sent_request_;
    PlayerStatus status_;
    DisplayFramePointer frame_;
    SceneObjects objects_;
    std::shared_ptr<const Scene> objects_scene_;  ///< What `objects_` lists.
    /// The inputs from which `request_.scene` was built.
    std::shared_ptr<const Scene> base_scene_;
    WeatherTweaks base_tweaks_;
    MuteState base_mutes_;

    std::string toast_;
    Stopwatch since_toast_;
    Stopwatch since_poll_;
    bool quits_after_save_ = false;
};

}  // namespace plume::preview
