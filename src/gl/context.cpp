#include "gl/context.h"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "core/errors.h"
#include "gl/handle.h"

namespace plume::gl {
namespace {

/// An EGL platform or device on which to try to create a context.
struct Platform {
    std::string name;
    EGLenum platform_type;
    void* native_display;
    bool is_software = false;
};

bool has_extension(const char* extensions, std::string_view name) {
    return extensions != nullptr &&
           fmt::format(" {} ", extensions).find(fmt::format(" {} ", name)) != std::string::npos;
}

bool has_client_extension(std::string_view extension) {
    return has_extension(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), extension);
}

template <class Function>
Function load_egl_function(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

std::vector<EGLDeviceEXT> query_devices() {
    const auto query = load_egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    EGLint count = 0;
    if (!has_client_extension("EGL_EXT_platform_device") || query == nullptr || !query(0, nullptr, &count) ||
        count == 0)
        return {};
    std::vector<EGLDeviceEXT> found(static_cast<size_t>(count));
    found.resize(query(count, found.data(), &count) ? static_cast<size_t>(count) : 0);
    return found;
}

bool is_software(EGLDeviceEXT device) {
    const auto query = load_egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    return query != nullptr && has_extension(query(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
}

/// GPUs come first. Mesa's surfaceless platform may find one where EGL lists none, as under WSL.
std::vector<Platform> candidate_platforms() {
    std::vector<Platform> ordered;
    std::vector<Platform> software;
    for (EGLDeviceEXT device : query_devices()) {
        if (is_software(device)) {
            software.push_back({"the software device", EGL_PLATFORM_DEVICE_EXT, device, true});
        } else {
            ordered.push_back({fmt::format("GPU {}", ordered.size()), EGL_PLATFORM_DEVICE_EXT, device});
        }
    }
    if (ordered.empty() && has_client_extension("EGL_MESA_platform_surfaceless"))
        ordered.push_back({"the surfaceless platform", EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY});
    ordered.insert(ordered.end(), software.begin(), software.end());
    return ordered;
}

void require_egl(bool condition, std::string_view failure) {
    if (!condition) throw MachineError(fmt::format("{} (EGL error {:#x})", failure, eglGetError()));
}

std::string gl_string(GLenum name) {
    const GLubyte* text = glGetString(name);
    return text != nullptr ? reinterpret_cast<const char*>(text) : "unknown";
}

}  // namespace

/// The display is never terminated: EGL shares it between all of a process's contexts and does not count its users.
struct Context::EglState {
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLContext context = EGL_NO_CONTEXT;

    EglState() = default;
    EglState(const EglState&) = delete;
    EglState& operator=(const EglState&) = delete;

    ~EglState() {
        if (context == EGL_NO_CONTEXT) return;
        if (eglGetCurrentContext() == context) eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display, context);
    }

    void open(const Platform& platform) {
        display = eglGetPlatformDisplay(platform.platform_type, platform.native_display, nullptr);
        require_egl(display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr), "it did not start");
        require_egl(eglBindAPI(EGL_OPENGL_API), "it has no desktop OpenGL");

        // The default asks for window surfaces, which a headless display cannot make.
        constexpr std::array<EGLint, 5> config_attributes{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                                          EGL_OPENGL_BIT, EGL_NONE};
        EGLConfig config = nullptr;
        EGLint count = 0;
        require_egl(eglChooseConfig(display, config_attributes.data(), &config, 1, &count) && count > 0,
                    "it cannot draw offscreen");

        // Some drivers give no more than the version that is asked for.
        for (const EGLint major : {4, 3}) {
            const std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                                   major,
                                                   EGL_CONTEXT_MINOR_VERSION,
                                                   3,
                                                   EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                   EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                   EGL_NONE};
            if (context == EGL_NO_CONTEXT)
                context = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes.data());
        }
        require_egl(context != EGL_NO_CONTEXT, "it has no OpenGL 3.3 core");
        make_current();
    }

    void make_current() const {
        require_egl(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "its context needs a surface");
        require_egl(gladLoadGL(eglGetProcAddress) != 0, "its functions did not load");
    }
};

struct Context::OpenDevice {
    std::unique_ptr<EglState> egl;
    DriverInfo driver;
};

/// Of several software drivers only one is kept.
std::vector<Context::OpenDevice> Context::open_devices(bool first_only) {
    std::vector<OpenDevice> devices;
    std::string attempts;
    for (const Platform& platform : candidate_platforms()) {
        const auto is_software = [](const OpenDevice& device) { return device.driver.is_software; };
        if (platform.is_software && std::ranges::any_of(devices, is_software)) continue;
        try {
            auto egl = std::make_unique<EglState>();
            egl->open(platform);
            if (!current_driver().is_software || std::ranges::none_of(devices, is_software))
                devices.push_back({std::move(egl), current_driver()});
            if (first_only) return devices;
        } catch (const MachineError& failure) {
            attempts += fmt::format("  tried {}: {}\n", platform.name, failure.what());
        }
    }
    std::ranges::stable_sort(devices, {}, [](const OpenDevice& device) { return device.driver.is_software; });
    if (!devices.empty()) return devices;
    if (attempts.empty()) attempts = "  EGL lists no device and no surfaceless platform, so it has found no driver\n";
    throw MachineError(
        fmt::format("no OpenGL 3.3 context could be made through EGL:\n{}"
                    "Mesa draws without a GPU. On Debian or Ubuntu: apt install libegl1 libegl-mesa0 libgl1-mesa-dri",
                    attempts));
}

std::vector<DriverInfo> list_devices() {
    std::vector<DriverInfo> drivers;
    for (const Context::OpenDevice& device : Context::open_devices(false)) drivers.push_back(device.driver);
    return drivers;
}

size_t choose_device(std::span<const DriverInfo> devices, DeviceChoice choice) {
    using enum DeviceChoice::Kind;
    const auto gpus = static_cast<size_t>(std::ranges::count(devices, false, &DriverInfo::is_software));
    if (choice.kind == numbered && choice.number >= devices.size())
        throw MachineError(fmt::format("there is no device {}; this machine has {}, which `plume doctor` lists",
                                       choice.number, devices.size()));
    if (choice.kind == gpu && gpus == 0)
        throw MachineError(fmt::format("there is no GPU that OpenGL can use, only {}", devices.front().renderer));
    if (choice.kind == software && gpus == devices.size())
        throw MachineError(
            "there is no software OpenGL. On Debian or Ubuntu: apt install libegl-mesa0 libgl1-mesa-dri");
    return choice.kind == numbered ? choice.number : choice.kind == software || gpus == 0 ? gpus : choice.turn % gpus;
}

Context::Context(DeviceChoice choice) {
    // Starting a driver is slow, so the usual case opens only one.
    const bool takes_first = choice.kind == DeviceChoice::Kind::automatic && choice.turn == 0;
    std::vector<OpenDevice> devices = open_devices(takes_first);
    std::vector<DriverInfo> drivers;
    for (const OpenDevice& device : devices) drivers.push_back(device.driver);
    egl_ = std::move(devices[choose_device(drivers, choice)].egl);
    devices.clear();
    egl_->make_current();
}

Context::~Context() = default;

void load_functions(void (*(*get_address)(const char* name))()) {
    if (gladLoadGL(get_address) == 0) throw MachineError("the functions of OpenGL did not load");
}

void finish() {
    glFinish();
    check_errors("draw a frame");
}

DriverInfo current_driver() {
    const std::string renderer = gl_string(GL_RENDERER);
    return {renderer, gl_string(GL_VERSION), is_software_renderer(renderer),
            GLAD_GL_VERSION_4_3 != 0 && GLAD_GL_ARB_buffer_storage != 0};
}

bool is_software_renderer(std::string_view renderer) {
    constexpr std::array<std::string_view, 5> names{"llvmpipe", "softpipe", "SwiftShader", "SWR", "Software"};
    return std::ranges::any_of(names, [&](std::string_view name) { return renderer.find(name) != renderer.npos; });
}

}  // namespace plume::gl
