#pragma once

#include <memory>
#include <string>

namespace plume::gl {

/// An OpenGL 3.3 core context with no window, current on the thread that made it.
/// Throws MachineError with each attempt and what to install.
class Context {
public:
    Context();
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

/// What the current context runs on.
struct Driver {
    std::string renderer;
    std::string version;
    bool is_software = false;
};
Driver current_driver();

}  // namespace plume::gl
