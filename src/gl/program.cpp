#include "gl/program.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include <array>
#include <cassert>
#include <cstring>

#include "core/errors.h"

namespace plume::gl {
namespace {

void require_status(GLuint object, GLenum status, PFNGLGETSHADERIVPROC query, PFNGLGETSHADERINFOLOGPROC read_log,
                    const std::string& name) {
    GLint succeeded = GL_FALSE;
    query(object, status, &succeeded);
    if (succeeded == GL_TRUE) return;
    std::array<char, 4096> log{};
    read_log(object, log.size(), nullptr, log.data());
    throw MachineError(fmt::format("the OpenGL driver refused the shader {}:\n{}", name, log.data()));
}

Handle compile(GLenum stage, const std::string& source, const std::string& name) {
    Handle shader(glCreateShader(stage), [](GLuint object) { glDeleteShader(object); });
    const char* text = source.c_str();
    glShaderSource(shader.name(), 1, &text, nullptr);
    glCompileShader(shader.name());
    require_status(shader.name(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog, name);
    return shader;
}

struct UniformSetter {
    GLint location;
    GLint unit;

    void operator()(int value) const { glUniform1i(location, value); }
    void operator()(float value) const { glUniform1f(location, value); }
    void operator()(const glm::vec2& value) const { glUniform2fv(location, 1, &value.x); }
    void operator()(const glm::vec3& value) const { glUniform3fv(location, 1, &value.x); }
    void operator()(const glm::vec4& value) const { glUniform4fv(location, 1, &value.x); }
    void operator()(const glm::ivec3& value) const { glUniform3iv(location, 1, &value.x); }
    void operator()(const glm::mat4& value) const { glUniformMatrix4fv(location, 1, GL_FALSE, &value[0].x); }
    void operator()(const std::vector<glm::vec4>& values) const {
        if (!values.empty()) glUniform4fv(location, static_cast<GLsizei>(values.size()), &values[0].x);
    }
    void operator()(const std::vector<glm::mat4>& values) const {
        if (!values.empty())
            glUniformMatrix4fv(location, static_cast<GLsizei>(values.size()), GL_FALSE, &values[0][0].x);
    }
    void operator()(const Texture* texture) const {
        glActiveTexture(GL_TEXTURE0 + unit);
        texture->bind();
    }
    void operator()(ImageBinding image) const { image.texture->bind_image(unit); }
    void operator()(const Buffer* buffer) const { buffer->bind(unit); }
    void operator()(const HostTexture* /*texture*/) const { assert(false); }
    void operator()(const HostDepthArray* /*maps*/) const { assert(false); }
};

bool is_sampler(GLenum type) {
    return type == GL_SAMPLER_2D || type == GL_SAMPLER_3D || type == GL_SAMPLER_2D_ARRAY_SHADOW ||
           type == GL_UNSIGNED_INT_SAMPLER_BUFFER;
}

bool is_image(GLenum type) {
    return type == GL_IMAGE_2D || type == GL_IMAGE_3D || type == GL_UNSIGNED_INT_IMAGE_BUFFER;
}

}  // namespace

Program::Program(const std::string& name, const std::string& vertex_source, const std::string& fragment_source)
    : handle_(glCreateProgram(), [](GLuint object) { glDeleteProgram(object); }) {
    link(name, std::array{compile(GL_VERTEX_SHADER, vertex_source, name),
                          compile(GL_FRAGMENT_SHADER, fragment_source, name)});
}

Program::Program(const std::string& name, const std::string& compute_source)
    : handle_(glCreateProgram(), [](GLuint object) { glDeleteProgram(object); }) {
    link(name, std::array{compile(GL_COMPUTE_SHADER, compute_source, name)});
    GLint count = 0;
    glGetProgramInterfaceiv(handle_.name(), GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    for (GLint index = 0; index < count; ++index) {
        std::array<char, 128> text{};
        glGetProgramResourceName(handle_.name(), GL_SHADER_STORAGE_BLOCK, index, text.size(), nullptr, text.data());
        glShaderStorageBlockBinding(handle_.name(), index, index);
        slots_.emplace(text.data(), Slot{-1, index});
    }
}

void Program::link(const std::string& name, std::span<const Handle> shaders) {
    const GLuint program = handle_.name();
    for (const Handle& shader : shaders) glAttachShader(program, shader.name());
    glLinkProgram(program);
    require_status(program, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, name);

    // Each sampler gets a unit of its own, even one that is never set: two types on one unit would fail a draw.
    glUseProgram(program);
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint index = 0, next_unit = 0, next_image = 0; index < count; ++index) {
        std::array<char, 128> text{};
        GLint size = 0;
        GLenum type = 0;
        glGetActiveUniform(program, index, text.size(), nullptr, &size, &type, text.data());
        const Slot slot{glGetUniformLocation(program, text.data()), is_sampler(type) ? next_unit++
                                                                    : is_image(type) ? next_image++
                                                                                     : -1};
        if (slot.unit >= 0) glUniform1i(slot.location, slot.unit);
        slots_.emplace(std::string(text.data(), std::strcspn(text.data(), "[")), slot);
    }
}

void Program::use(const Uniforms& uniforms) const {
    glUseProgram(handle_.name());
    for (const auto& [name, value] : uniforms) {
        const auto slot = slots_.find(std::string_view(name));
        if (slot != slots_.end()) std::visit(UniformSetter{slot->second.location, slot->second.unit}, value);
    }
}

}  // namespace plume::gl
