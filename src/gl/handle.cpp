#include "gl/handle.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include "core/errors.h"

namespace plume::gl {
namespace {

GLuint generated(PFNGLGENBUFFERSPROC generate) {
    GLuint name = 0;
    generate(1, &name);
    return name;
}

}  // namespace

Handle make_buffer() {
    return {generated(glGenBuffers), [](GLuint name) { glDeleteBuffers(1, &name); }};
}

Handle make_texture() {
    return {generated(glGenTextures), [](GLuint name) { glDeleteTextures(1, &name); }};
}

Handle make_framebuffer() {
    return {generated(glGenFramebuffers), [](GLuint name) { glDeleteFramebuffers(1, &name); }};
}

Handle make_vertex_array() {
    return {generated(glGenVertexArrays), [](GLuint name) { glDeleteVertexArrays(1, &name); }};
}

void check_errors(const char* what) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) return;
    const std::string cause = error == GL_OUT_OF_MEMORY ? "it is out of memory" : fmt::format("error {:#x}", error);
    throw MachineError(fmt::format("OpenGL could not {}: {}", what, cause));
}

}  // namespace plume::gl
