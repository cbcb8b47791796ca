#pragma once

#include <deque>
#include <filesystem>
#include <utility>
#include <vector>

struct GLFWwindow;

namespace plume::preview {

/// A key with its modifiers. Letters and punctuation are upper-case ASCII in the keyboard's layout; other keys are GLFW
/// key codes.
struct KeyPress {
    int key = 0;
    bool has_control = false;
    bool has_shift = false;
    bool is_repeat = false;
};

/// Describes the event that was passed to Dear ImGui.
struct InputResult {
    bool is_press = false;  ///< A key was pressed, or a mouse button pressed or released.
    KeyPress key_press;
};

/// Queues a window's events. Dear ImGui's own back end samples the mouse and the keys once a frame, which loses clicks
/// and misplaces drags when frames are slow.
class InputQueue {
public:
    /// Needs a current Dear ImGui context.
    explicit InputQueue(GLFWwindow* window);
    InputQueue(const InputQueue&) = delete;
    InputQueue& operator=(const InputQueue&) = delete;

    bool is_empty() const { return events_.empty(); }
    /// Passes the oldest event to Dear ImGui, merging consecutive mouse moves. Positions are in framebuffer pixels.
    InputResult dispatch_next();
    /// Call after each UI frame. A key is down for only one, so that each repeat is a new press.
    void release_key();

    std::vector<std::filesystem::path> take_dropped_files() { return std::exchange(dropped_files_, {}); }

private:
    struct Event {
        enum class Kind { motion, wheel, button, key, character } kind;
        int code = 0;
        int action = 0;
        int modifiers = 0;
        double x = 0;
        double y = 0;
        int typed = 0;  ///< For a key, the shortcut character that it typed, if any.
    };

    static void enqueue(GLFWwindow* window, const Event& event);
    void set_mouse_position(double x, double y) const;

    GLFWwindow* window_;
    std::deque<Event> events_;
    int held_key_ = 0;
    std::vector<std::filesystem::path> dropped_files_;
};

}  // namespace plume::preview
