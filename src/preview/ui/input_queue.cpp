#include "preview/ui/input_queue.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstring>

namespace plume::preview {
namespace {

/// The upper-case character that a key types without modifiers in the user's layout, or 0 if that is not ASCII.
int ascii_label(int key) {
    const char* name = glfwGetKeyName(key, 0);
    return name != nullptr && std::strlen(name) == 1 ? std::toupper(static_cast<unsigned char>(name[0])) : 0;
}

bool layout_has_letter(int letter) {
    for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_WORLD_2; ++key) {
        if (glfwGetKeyScancode(key) > 0 && ascii_label(key) == letter) return true;
    }
    return false;
}

/// The characters that shortcuts are made of.
bool is_shortcut_character(int character) {
    return character < 128 && (std::isalnum(character) != 0 || character == ',' || character == '.');
}

/// GLFW names keys by their position on a US keyboard; this maps one to the user's layout. The row of digits keeps its
/// US names, and so does a letter that the layout lacks, as Greek and Russian lack all.
int key_in_layout(int key) {
    if (key == GLFW_KEY_UNKNOWN) return 0;
    if (key == GLFW_KEY_KP_ENTER) return GLFW_KEY_ENTER;
    if (key > GLFW_KEY_WORLD_2 || std::isdigit(key) != 0) return key;
    const int label = ascii_label(key);
    if (is_shortcut_character(label)) return label;
    if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) return layout_has_letter(key) ? label : key;
    return label != 0 ? label : key;
}

/// X11 reports the modifiers as they were before the event.
int modifiers_after(int key, int action, int modifiers) {
    for (const auto& [left, right, bit] : {std::array{GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT, GLFW_MOD_SHIFT},
                                           {GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL, GLFW_MOD_CONTROL},
                                           {GLFW_KEY_LEFT_ALT, GLFW_KEY_LEFT_ALT, GLFW_MOD_ALT}}) {
        if (key == left || key == right) return action == GLFW_RELEASE ? modifiers & ~bit : modifiers | bit;
    }
    return modifiers;
}

/// Those that text fields and menus use.
constexpr std::pair<ImGuiKey, int> gui_keys[]{{ImGuiKey_Tab, GLFW_KEY_TAB},
                                              {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                              {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                              {ImGuiKey_UpArrow, GLFW_KEY_UP},
                                              {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
                                              {ImGuiKey_Home, GLFW_KEY_HOME},
                                              {ImGuiKey_End, GLFW_KEY_END},
                                              {ImGuiKey_Insert, GLFW_KEY_INSERT},
                                              {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                              {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                              {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                              {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                              {ImGuiKey_A, GLFW_KEY_A},
                                              {ImGuiKey_C, GLFW_KEY_C},
                                              {ImGuiKey_V, GLFW_KEY_V},
                                              {ImGuiKey_X, GLFW_KEY_X},
                                              {ImGuiKey_Y, GLFW_KEY_Y},
                                              {ImGuiKey_Z, GLFW_KEY_Z}};

// Dear ImGui 1.87 replaced the arrays of keys with events, and 1.89 settled their names.
#if IMGUI_VERSION_NUM >= 18900

void set_up_keys(ImGuiIO& io) {
    io.ConfigInputTrickleEventQueue = false;  // `InputQueue` sets the pace
}

void set_key(int key, bool is_down, ImGuiIO& io) {
    for (const auto& [gui_key, glfw_key] : gui_keys) {
        if (glfw_key == key) io.AddKeyEvent(gui_key, is_down);
    }
}

void set_modifiers(int modifiers, ImGuiIO& io) {
    io.AddKeyEvent(ImGuiMod_Ctrl, (modifiers & GLFW_MOD_CONTROL) != 0);
    io.AddKeyEvent(ImGuiMod_Shift, (modifiers & GLFW_MOD_SHIFT) != 0);
    io.AddKeyEvent(ImGuiMod_Alt, (modifiers & GLFW_MOD_ALT) != 0);
}

#else

void set_up_keys(ImGuiIO& io) {
    for (const auto& [gui_key, glfw_key] : gui_keys) io.KeyMap[gui_key] = glfw_key;
}

void set_key(int key, bool is_down, ImGuiIO& io) {
    io.KeysDown[key] = is_down;
}

void set_modifiers(int modifiers, ImGuiIO& io) {
    io.KeyCtrl = (modifiers & GLFW_MOD_CONTROL) != 0;
    io.KeyShift = (modifiers & GLFW_MOD_SHIFT) != 0;
    io.KeyAlt = (modifiers & GLFW_MOD_ALT) != 0;
}

#endif

}  // namespace

InputQueue::InputQueue(GLFWwindow* window) : window_(window) {
    using Kind = Event::Kind;
    ImGuiIO& io = ImGui::GetIO();
    set_up_keys(io);
    io.KeyRepeatDelay = FLT_MAX / 4;  // The desktop's repeats are passed on instead.
    io.GetClipboardTextFn = [](void*) { return glfwGetClipboardString(nullptr); };
    io.SetClipboardTextFn = [](void*, const char* text) { glfwSetClipboardString(nullptr, text); };

    glfwSetWindowUserPointer(window, this);
    glfwSetCursorPosCallback(window, [](GLFWwindow* source, double x, double y) {
        enqueue(source, {.kind = Kind::motion, .x = x, .y = y});
    });
    glfwSetCursorEnterCallback(window, [](GLFWwindow* source, int has_entered) {
        const auto is_down = [source](int button) { return glfwGetMouseButton(source, button) == GLFW_PRESS; };
        if (has_entered == 0 && !is_down(0) && !is_down(1) && !is_down(2)) {
            enqueue(source, {.kind = Kind::motion, .x = -1e6, .y = -1e6});
        }
    });
    glfwSetScrollCallback(window,
                          [](GLFWwindow* source, double, double y) { enqueue(source, {.kind = Kind::wheel, .y = y}); });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* source, int button, int action, int modifiers) {
        if (button < ImGuiMouseButton_COUNT) enqueue(source, {Kind::button, button, action, modifiers});
    });
    glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int, int action, int modifiers) {
        enqueue(source, {Kind::key, key_in_layout(key), action, modifiers_after(key, action, modifiers)});
    });
    glfwSetDropCallback(window, [](GLFWwindow* source, int count, const char** paths) {
        std::vector<std::filesystem::path>& files =
            static_cast<InputQueue*>(glfwGetWindowUserPointer(source))->dropped_files_;
        files.insert(files.end(), paths, paths + count);
    });
    glfwSetCharCallback(window, [](GLFWwindow* source, unsigned character) {
        enqueue(source, {Kind::character, static_cast<int>(character)});
    });
}

void InputQueue::enqueue(GLFWwindow* window, const Event& event) {
    std::deque<Event>& events = static_cast<InputQueue*>(glfwGetWindowUserPointer(window))->events_;
    // GLFW reports a character straight after the key that typed it. Only that shows what Shift or AltGr made of the
    // key: AZERTY's full stop is Shift and a semicolon.
    if (event.kind == Event::Kind::character && is_shortcut_character(event.code) && !events.empty() &&
        events.back().kind == Event::Kind::key) {
        events.back().typed = std::toupper(event.code);
    }
    events.push_back(event);
}

void InputQueue::set_mouse_position(double x, double y) const {
    int window_width = 0;
    int pixel_width = 0;
    glfwGetWindowSize(window_, &window_width, nullptr);
    glfwGetFramebufferSize(window_, &pixel_width, nullptr);
    const double pixel_ratio = static_cast<double>(pixel_width) / std::max(window_width, 1);
    ImGui::GetIO().MousePos = {static_cast<float>(x * pixel_ratio), static_cast<float>(y * pixel_ratio)};
}

void InputQueue::release_key() {
    if (held_key_ != 0) set_key(std::exchange(held_key_, 0), false, ImGui::GetIO());
}

InputResult InputQueue::dispatch_next() {
    using Kind = Event::Kind;
    ImGuiIO& io = ImGui::GetIO();
    while (events_.size() > 1 && events_[0].kind == Kind::motion && events_[1].kind == Kind::motion)
        events_.pop_front();
    if (events_.empty()) return {};
    const Event event = events_.front();
    events_.pop_front();

    const bool is_down = event.action != GLFW_RELEASE;
    switch (event.kind) {
        case Kind::motion:
            set_mouse_position(event.x, event.y);
            return {};
        case Kind::wheel:
            io.MouseWheel += static_cast<float>(event.y);
            return {};
        case Kind::character:
            io.AddInputCharacter(static_cast<unsigned>(event.code));
            return {};
        case Kind::button:
            set_modifiers(event.modifiers, io);
            io.MouseDown[event.code] = is_down;
            return {true};
        case Kind::key:
            break;
    }
    set_modifiers(event.modifiers, io);
    if (!is_down) return {};
    // Outside a text field, Tab is a shortcut and must not move the focus into one.
    if (event.code != GLFW_KEY_TAB || io.WantTextInput) set_key(held_key_ = event.code, true, io);
    const bool is_system_shortcut = (event.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0;
    const int key = event.typed != 0 ? event.typed : event.code;
    return {true,
            {is_system_shortcut ? 0 : key, (event.modifiers & GLFW_MOD_CONTROL) != 0,
             (event.modifiers & GLFW_MOD_SHIFT) != 0, event.action == GLFW_REPEAT}};
}

}  // namespace plume::preview
