#pragma once

#include <utility>

namespace plume::gl {

/// Owns the name of one GL object.
class Handle {
public:
    using Release = void (*)(unsigned name);

    Handle(unsigned name, Release release) : name_(name), release_(release) {}
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)), release_(other.release_) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(release_, other.release_);
        return *this;
    }
    ~Handle() {
        if (name_ != 0) release_(name_);
    }

    unsigned name() const { return name_; }

private:
    unsigned name_;
    Release release_;
};

Handle make_buffer();
Handle make_texture();
Handle make_framebuffer();
Handle make_vertex_array();

/// Throws MachineError if any call since the last check has failed. `action` completes "OpenGL could not ...".
void check_errors(const char* what);

}  // namespace plume::gl
