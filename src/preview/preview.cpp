#include "preview/preview.h"

#include <thread>

#include "preview/editor/additions.h"
#include "preview/editor/editor_state.h"
#include "preview/ui/layout.h"
#include "preview/ui/window.h"

namespace plume::preview {
namespace {

/// Even with no events, the loop runs this often to poll the files and expire toasts.
constexpr double max_idle_seconds = 0.1;
/// Caps the loop's rate: a mouse can report a thousand times a second, and not every driver waits for vsync.
constexpr double min_loop_seconds = 1.0 / 90;
/// Dear ImGui needs this many frames to open a menu or move the focus, which must be done before the next event.
constexpr int ui_frames_after_press = 4;

void process_input(Window& window, Layout& layout) {
    do {
        const InputResult input = window.dispatch_input();
        for (int ui_frame = 0; ui_frame < (input.is_press ? ui_frames_after_press : 1); ++ui_frame) {
            window.begin_ui_frame();
            layout.draw(window.frame_texture(), ui_frame == 0 ? input.key_press : KeyPress{});
            window.end_ui_frame();
        }
    } while (window.has_input());
}

}  // namespace

void run(const std::optional<SceneSource>& source, const PreviewOptions& options, const JobContext& context) {
    WatchdogScope loading_watchdog(context);
    Document document(source.value_or(starter_scene()), options.load);
    loading_watchdog.end();
    Window window(document.name() + " - Plume", options.ui_scale);
    EditorState editor(std::move(document), window.player_device(options.rasterizer), Window::wake);
    editor.shows_gallery = !source;
    Layout layout(editor);
    while (!editor.should_exit) {
        if (context.cancel.is_cancelled()) throw Cancelled("interrupted");
        const Stopwatch loop_timer;
        editor.poll();
        if (DisplayFramePointer frame = editor.take_frame()) window.show_frame(std::move(frame), editor.shows_alpha());
        for (const std::filesystem::path& file : window.take_dropped_files()) add_file(editor, file);
        if (window.take_close_request()) editor.quit();
        process_input(window, layout);
        editor.submit_request(layout.image_size(), layout.is_interacting());
        window.present(editor.title());
        std::this_thread::sleep_for(std::chrono::duration<double>(min_loop_seconds - loop_timer.seconds()));
        Window::wait(max_idle_seconds);
    }
}

}  // namespace plume::preview
