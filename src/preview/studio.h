#pragma once

#include "core/stopwatch.h"
#include "preview/document.h"
#include "preview/engine.h"
#include "preview/render_process.h"
#include "preview/tweaks.h"
#include "preview/viewpoint.h"

namespace plume::preview {

/// The modal dialog that is open.
enum class Question { none, file_name, overwrite, quit, render };

/// The preview's state and commands, independent of the window. Panels and shortcuts show it and act on it.
class Studio {
public:
    /// `wake` is called from another thread when there is something new to show.
    Studio(Document first, std::function<void()> wake);

    Document document;
    Tweaks tweaks;
    Mutes mutes;
    std::optional<Viewpoint> viewpoint;  ///< Empty while looking through the scene's camera.
    bool is_playing = true;
    bool repeats = true;

    bool shows_panels = true;
    bool shows_help = false;
    bool wants_search = false;
    std::string search;
    /// The item of each list that is open in the inspector.
    std::map<std::string, std::optional<size_t>> opened{{"emitters", 0}, {"forces", 0}, {"colliders", 0}};
    struct Overlays {
        bool emitters = false;
        bool colliders = false;
        bool wind = false;
    } overlays;

    Question question = Question::none;
    std::string save_path;
    std::string render_path;
    std::unique_ptr<RenderProcess> render;
    bool is_done = false;

    /// Collects updates from the player, the render process and the watched files.
    void listen();
    /// Sends the player a new request, if anything in it has changed.
    void instruct(Size picture_size, bool is_adjusting);

    const Status& status() const { return status_; }
    /// Returns each new image once.
    std::optional<Image> take_picture() { return std::exchange(picture_, std::nullopt); }
    /// The frame that is shown, or being sought.
    int64_t frame() const;
    double time() const { return document.scene()->output.fps.time_of(frame()); }
    /// Whether the particles or their looks may differ from a render's.
    bool is_live() const { return status_.is_live || tweaks.any(); }
    bool is_exact() const { return status_.is_exact && status_.order_number == order_.number; }
    bool is_rendering() const { return render && render->is_running(); }
    /// Whether to show a checkerboard behind the image. Premultiplied glow has no alpha, so it is shown on black.
    bool shows_alpha() const;
    /// The emitter whose air the wind overlay shows: the one open in the inspector, or else the first.
    std::optional<size_t> windswept_emitter() const;
    std::string title() const;

    /// Shows a short message over the image for a moment.
    void say(std::string line);
    /// The current message, or empty once it has expired.
    const std::string& said() const { return said_; }

    /// Goes to the frame exactly as a render has it, and so drops the tweaks.
    void seek(int64_t frame);
    void step(int frames);
    /// Returns the orbit camera, which starts at the scene's camera if there is none yet.
    Viewpoint& grab_view();
    void reset_view_and_snow();
    void use_view_as_camera();
    void take_screenshot();
    void undo();
    void redo();
    void reload();

    /// Each of these three may first open a prompt.
    void save();
    void save_as_named();
    void quit();
    void ask_for_name();
    void ask_to_render();
    void overwrite() { write_to(save_path); }
    void save_and_quit();
    void dismiss_question();
    void start_render();

private:
    /// Asks for the exact state at the current frame, discarding any live changes.
    void replay();
    void write_to(const std::filesystem::path& file);

    Engine engine_;
    Order order_;
    Order sent_;
    Status status_;
    std::optional<Image> picture_;
    /// The inputs from which `request_.scene` was built.
    std::shared_ptr<const Scene> base_;
    Tweaks base_tweaks_;
    Mutes base_mutes_;

    std::string said_;
    Stopwatch since_said_;
    Stopwatch since_poll_;
    bool quits_after_save_ = false;
};

}  // namespace plume::preview
