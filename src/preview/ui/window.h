#pragma once

#include <imgui.h>
#include <memory>
#include <optional>
#include <string>

#include "core/image/image.h"
#include "preview/player/player_thread.h"
#include "preview/ui/input_queue.h"

namespace plume::preview {

/// A GLFW window with a Dear ImGui context. All lengths are in framebuffer pixels.
///
/// UI frames are cheap to build, and several may be built for each `present`. The last is drawn only if it differs
/// from what is on screen, which leaves a software GL's time to the particles.
class Window {
public:
    /// Throws MachineError.
    Window(const std::string& title, std::optional<double> ui_scale);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Blocks until an event arrives, any thread calls `wake`, or the time is up.
    static void wait(double max_seconds);
    static void wake();

    bool take_close_request();
    bool has_input() const;
    InputResult dispatch_input();

    void begin_ui_frame();
    void end_ui_frame();
    void present(const std::string& title);

    std::vector<std::filesystem::path> take_dropped_files();

    /// How a player should draw for this window. Where that is in GL, its context shares textures with the window's, if
    /// the platform allows. Call it once.
    PlayerDevice player_device(RasterizerKind rasterizer);

    /// Of the last frame that was shown.
    ImTextureID frame_texture() const;
    void show_frame(DisplayFramePointer frame, bool has_alpha);

    /// It lasts as long as the window.
    static ImTextureID make_texture(const Image& image);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace plume::preview
