#pragma once

/// The gl module wraps the little of OpenGL that the renderer uses: a headless EGL context, move-only handles to GL
/// objects, and one `gl::draw` that sets all pipeline state, or `gl::dispatch` for a compute shader. Start with draw.h.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gl/device_choice.h"

namespace plume::gl {

struct DriverInfo;

/// An OpenGL 4.3 core context, or else 3.3, with no window, current on the thread that made it.
/// The constructor throws MachineError, whose message lists each platform tried and what to install.
class Context {
public:
    explicit Context(DeviceChoice choice = {});
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

private:
    struct EglState;
    struct OpenDevice;

    static std::vector<OpenDevice> open_devices(bool first_only);
    friend std::vector<DriverInfo> list_devices();
    std::unique_ptr<EglState> egl_;
};

/// For a context that something else has made current, such as a window's toolkit. Throws MachineError.
void load_functions(void (*(*get_address)(const char* name))());

/// Waits until the device has done all that it was given.
void finish();

/// What the current context runs on.
struct DriverInfo {
    std::string renderer;
    std::string version;
    bool is_software = false;
    bool has_compute = false;  ///< OpenGL 4.3, with persistently mapped buffers.
};
DriverInfo current_driver();
/// The devices on which a context can be made, with the GPUs first. It leaves no context current.
std::vector<DriverInfo> list_devices();
/// An index into such a list. Throws MachineError if it has no such device.
size_t choose_device(std::span<const DriverInfo> devices, DeviceChoice choice);

/// Whether a GL_RENDERER string names a driver that draws on the CPU.
bool is_software_renderer(std::string_view renderer);

}  // namespace plume::gl
