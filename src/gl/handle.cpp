#include "gl/handle.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include "core/errors.h"

namespace plume::gl {
namespace {

GLuint generate_name(PFNGLGENBUFFERSPROC generate) {
    GLuint name = 0;
    generate(1, &name);
    return name;
}

}  // namespace

Handle make_buffer() {
    return {generate_name(glGenBuffers), [](GLuint name) { glDeleteBuffers(1, &name); }};
}

Handle make_texture() {
    return {generate_name(glGenTextures), [](GLuint name) { glDeleteTextures(1, &name); }};
}

Handle make_framebuffer() {
    return {generate_name(glGenFramebuffers), [](GLuint name) { glDeleteFramebuffers(1, &name); }};
}

Handle make_vertex_array() {
    return {generate_name(glGenVertexArrays), [](GLuint name) { glDeleteVertexArrays(1, &name); }};
}

void check_errors(const char* action) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) return;
    const std::string cause = error == GL_OUT_OF_MEMORY ? "it is out of memory" : fmt::format("error {:#x}", error);
    throw MachineError(fmt::format("OpenGL could not {}: {}", action, cause));
}

}  // namespace plume::gl
