#include "preview/preview.h"

#include <thread>

#include "job/interrupt.h"
#include "preview/studio.h"
#include "preview/ui/desk.h"
#include "preview/ui/window.h"

namespace plume::preview {
namespace {

/// Even with no events, the loop runs this often to poll the files and expire toasts.
constexpr double longest_rest = 0.1;
/// Caps the loop's rate: a mouse can report a thousand times a second, and not every driver waits for vsync.
constexpr double shortest_turn = 1.0 / 90;
/// Dear ImGui needs this many frames to open a menu or move the focus, which must be done before the next event.
constexpr int passes_after_press = 4;

void take_input(Window& window, Desk& desk) {
    do {
        const Feed feed = window.feed_input();
        for (int pass = 0; pass < (feed.is_press ? passes_after_press : 1); ++pass) {
            window.begin_pass();
            desk.lay_out(pass == 0 ? feed.chord : Chord{});
            window.end_pass();
        }
    } while (window.has_input());
}

}  // namespace

void run(const SceneSource& source, const LoadOptions& options, std::optional<double> ui_scale) {
    Document document(source, options);
    const InterruptWatch watch;
    Window window(document.name() + " - Plume", ui_scale);
    Studio studio(std::move(document), Window::wake);
    Desk desk(studio, window.picture());
    while (!studio.is_done) {
        if (const int signal = InterruptWatch::signal()) throw Interrupted(signal, "interrupted");
        const Stopwatch turn;
        studio.listen();
        if (const std::optional<Image> picture = studio.take_picture()) window.show(*picture, studio.shows_alpha());
        if (window.take_close_request()) studio.quit();
        take_input(window, desk);
        studio.instruct(desk.picture_size(), desk.is_adjusting());
        window.present(studio.title());
        std::this_thread::sleep_for(std::chrono::duration<double>(shortest_turn - turn.seconds()));
        Window::wait(longest_rest);
    }
}

}  // namespace plume::preview
