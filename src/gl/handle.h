#pragma once

#include <utility>

namespace plume::gl {

/// Owns the name of one GL object.
class Handle {
public:
    using Deleter = void (*)(unsigned name);

    Handle(unsigned name, Deleter deleter) : name_(name), deleter_(deleter) {}
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)), deleter_(other.deleter_) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(deleter_, other.deleter_);
        return *this;
    }
    ~Handle() {
        if (name_ != 0) deleter_(name_);
    }

    unsigned name() const { return name_; }

private:
    unsigned name_;
    Deleter deleter_;
};

Handle make_buffer();
Handle make_texture();
Handle make_framebuffer();
Handle make_vertex_array();

/// Throws MachineError if any call since the last check has failed. `action` completes "OpenGL could not ...".
void check_errors(const char* action);

}  // namespace plume::gl
