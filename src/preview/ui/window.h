#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/image/image.h"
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

    /// The `ImTextureID` of the last uploaded image.
    void* image_texture() const;
    void upload_image(const Image& image, bool has_alpha);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace plume::preview
