#include "preview/ui/window.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

#include "core/errors.h"
#include "core/stopwatch.h"
#include "gl/context.h"
#include "preview/ui/widgets/theme.h"

/// Looked up in the window's context, so that the program need not link libGL, which a server may lack.
#define WINDOW_GL(function) reinterpret_cast<decltype(&function)>(glfwGetProcAddress(#function))

namespace plume::preview {
namespace {

constexpr Size preferred_window{1724, 768};  // leaves 16:9 between the panels
constexpr Size smallest_window{320, 180};

[[noreturn]] void fail_to_open() {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw MachineError(
        fmt::format("cannot open a window: {}\n`plume preview` needs a display with OpenGL 3.3. `plume render` needs "
                    "none, and writes a video or images.",
                    cause != nullptr ? cause : "GLFW gave no reason"));
}

struct GlfwLibrary {
    GlfwLibrary() {
#ifdef GLFW_PLATFORM_X11
        // GLFW 3.4 tries Wayland first, whose library prints an error where there is no such session.
        if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
        if (glfwInit() == GLFW_FALSE) fail_to_open();
    }
    ~GlfwLibrary() {
        glfwTerminate();
    }
    GlfwLibrary(const GlfwLibrary&) = delete;
    GlfwLibrary& operator=(const GlfwLibrary&) = delete;
};

struct GuiContext {
    GuiContext() {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.ConfigDragClickToInputText = true;
        ImGui_ImplOpenGL3_Init("#version 330 core");
    }
    ~GuiContext() {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui::DestroyContext();
    }
    GuiContext(const GuiContext&) = delete;
    GuiContext& operator=(const GuiContext&) = delete;
};

Size initial_window_size(std::optional<double> ui_scale) {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (monitor == nullptr) return preferred_window;
    float desktop_scale = 1;
    Size work_area;
    glfwGetMonitorContentScale(monitor, &desktop_scale, nullptr);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &work_area.width, &work_area.height);
    const auto fitted = [&](int wanted, int available) {
        return static_cast<int>(
            std::min(wanted * ui_scale.value_or(desktop_scale), available > 0 ? 0.92 * available : wanted));
    };
    return {fitted(preferred_window.width, work_area.width), fitted(preferred_window.height, work_area.height)};
}

GLFWwindow* open_window(const std::string& title, Size size) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Plume");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "plume");
    GLFWwindow* window = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
    if (window == nullptr) fail_to_open();
    glfwSetWindowSizeLimits(window, smallest_window.width, smallest_window.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

size_t hash_draw_data(const ImDrawData& draw_data) {
    auto hash = static_cast<size_t>(draw_data.DisplaySize.x * 65536 + draw_data.DisplaySize.y);
    for (int index = 0; index < draw_data.CmdListsCount; ++index) {
        const ImVector<ImDrawVert>& vertices = draw_data.CmdLists[index]->VtxBuffer;
        const std::string_view bytes(reinterpret_cast<const char*>(vertices.Data), vertices.size_in_bytes());
        hash = hash * 31 + std::hash<std::string_view>()(bytes);
    }
    return hash;
}

/// A hidden window, for its context alone. Null if there can be none.
GLFWwindow* open_sharing_window(GLFWwindow* window) {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    for (const int major : {4, 3}) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        if (GLFWwindow* hidden = glfwCreateWindow(1, 1, "", nullptr, window)) return hidden;
    }
    return nullptr;
}

ImTextureID texture_id(GLuint name) {
    return std::bit_cast<ImTextureID>(uintptr_t{name});
}

GLuint create_texture() {
    GLuint texture = 0;
    WINDOW_GL(glGenTextures)(1, &texture);
    WINDOW_GL(glBindTexture)(GL_TEXTURE_2D, texture);
    WINDOW_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    WINDOW_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    WINDOW_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

/// Into the bound texture.
void upload_pixels(const Image& image) {
    const auto upload = WINDOW_GL(glTexImage2D);
    upload(GL_TEXTURE_2D, 0, GL_RGBA8, image.size.width, image.size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
           image.rgba.data());
}

bool needs_repaint = false;

}  // namespace

struct Window::State {
    State(const std::string& initial_title, std::optional<double> ui_scale)
        : scale_override(ui_scale), title(initial_title), window(open_window(title, initial_window_size(ui_scale))) {}

    std::optional<double> scale_override;
    std::string title;
    GlfwLibrary glfw;  ///< Its destructor closes the window and frees the cursors.
    GLFWwindow* window;
    GuiContext gui;
    InputQueue input{window};
    GLFWcursor* text_cursor = glfwCreateStandardCursor(GLFW_IBEAM_CURSOR);
    GLFWcursor* drag_cursor = glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR);
    ImGuiMouseCursor cursor = ImGuiMouseCursor_Arrow;
    GLuint texture = create_texture();  ///< For frames that come as pixels.
    DisplayFramePointer frame;
    float scale = 0;
    Stopwatch since_ui_frame;
    std::optional<size_t> presented_hash;

    /// A window that is moved to another screen may get another scale.
    void update_scale() {
        float wanted = 1;
        glfwGetWindowContentScale(window, &wanted, nullptr);
        wanted = std::clamp(static_cast<float>(scale_override.value_or(wanted)), 0.5F, 4.F);
        if (wanted == scale) return;
        set_theme(wanted);
        if (std::exchange(scale, wanted) == 0) return ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }

    void update_cursor() {
        if (std::exchange(cursor, ImGui::GetMouseCursor()) == ImGui::GetMouseCursor()) return;
        GLFWcursor* other = cursor == ImGuiMouseCursor_ResizeEW ? drag_cursor : nullptr;
        glfwSetCursor(window, cursor == ImGuiMouseCursor_TextInput ? text_cursor : other);
    }
};

Window::Window(const std::string& title, std::optional<double> ui_scale)
    : state_(std::make_unique<State>(title, ui_scale)) {
    glfwSetWindowRefreshCallback(state_->window, [](GLFWwindow*) { needs_repaint = true; });
    show_frame(std::make_shared<const DisplayFrame>(DisplayFrame{{{1, 1}, {0, 0, 0, 255}}}), false);
}

Window::~Window() = default;

void Window::wait(double max_seconds) {
    glfwWaitEventsTimeout(max_seconds);
}

void Window::wake() {
    glfwPostEmptyEvent();
}

bool Window::take_close_request() {
    const bool is_requested = glfwWindowShouldClose(state_->window) == GLFW_TRUE;
    glfwSetWindowShouldClose(state_->window, GLFW_FALSE);
    return is_requested;
}

bool Window::has_input() const {
    return !state_->input.is_empty();
}

InputResult Window::dispatch_input() {
    state_->update_scale();
    Size size;
    glfwGetFramebufferSize(state_->window, &size.width, &size.height);
    if (size.area() > 0) ImGui::GetIO().DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
    return state_->input.dispatch_next();
}

void Window::begin_ui_frame() {
    ImGui::GetIO().DeltaTime = std::max(static_cast<float>(state_->since_ui_frame.lap()), 1e-6F);
    ImGui::NewFrame();
}

void Window::end_ui_frame() {
    ImGui::Render();
    state_->input.release_key();
    state_->update_cursor();
}

void Window::present(const std::string& title) {
    State& state = *state_;
    const size_t hash = hash_draw_data(*ImGui::GetDrawData());
    if (std::exchange(needs_repaint, false) || state.presented_hash != hash) {
        state.presented_hash = hash;
        const ImVec4 background = ImGui::ColorConvertU32ToFloat4(palette::background);
        WINDOW_GL(glClearColor)(background.x, background.y, background.z, 1);
        WINDOW_GL(glClear)(GL_COLOR_BUFFER_BIT);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        glfwSwapBuffers(state.window);
    }
    if (std::exchange(state.title, title) != title) glfwSetWindowTitle(state.window, title.c_str());
}

std::vector<std::filesystem::path> Window::take_dropped_files() {
    return state_->input.take_dropped_files();
}

PlayerDevice Window::player_device(RasterizerKind rasterizer) {
    const bool is_software =
        gl::is_software_renderer(reinterpret_cast<const char*>(WINDOW_GL(glGetString)(GL_RENDERER)));
    const bool draws_in_gl = rasterizer == RasterizerKind::automatic ? !is_software : rasterizer != RasterizerKind::cpu;
    GLFWwindow* const hidden = draws_in_gl ? open_sharing_window(state_->window) : nullptr;
    if (hidden == nullptr) return {rasterizer};

    return {rasterizer, [hidden] {
                glfwMakeContextCurrent(hidden);
                std::shared_ptr<void> current(hidden, [](GLFWwindow*) { glfwMakeContextCurrent(nullptr); });
                gl::load_functions(glfwGetProcAddress);
                return current;
            }};
}

ImTextureID Window::frame_texture() const {
    const std::optional<gl::Texture>& shared = state_->frame->texture;
    return texture_id(shared ? shared->name() : state_->texture);
}

void Window::show_frame(DisplayFramePointer frame, bool has_alpha) {
    WINDOW_GL(glBindTexture)(GL_TEXTURE_2D, frame->texture ? frame->texture->name() : state_->texture);
    WINDOW_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, has_alpha ? GL_ALPHA : GL_ONE);
    if (!frame->texture) upload_pixels(frame->image);
    state_->frame = std::move(frame);
    state_->presented_hash.reset();
}

ImTextureID Window::make_texture(const Image& image) {
    const GLuint texture = create_texture();
    upload_pixels(image);
    return texture_id(texture);
}

}  // namespace plume::preview
