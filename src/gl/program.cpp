#include "gl/program.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include <array>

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
    GLint& next_unit;

    void operator()(int value) const { glUniform1i(location, value); }
    void operator()(float value) const { glUniform1f(location, value); }
    void operator()(const glm::vec2& value) const { glUniform2fv(location, 1, &value.x); }
    void operator()(const glm::vec3& value) const { glUniform3fv(location, 1, &value.x); }
    void operator()(const glm::vec4& value) const { glUniform4fv(location, 1, &value.x); }
    void operator()(const glm::mat4& value) const { glUniformMatrix4fv(location, 1, GL_FALSE, &value[0].x); }
    void operator()(const std::vector<glm::vec4>& values) const {
        if (!values.empty()) glUniform4fv(location, static_cast<GLsizei>(values.size()), &values[0].x);
    }
    void operator()(const std::vector<glm::mat4>& values) const {
        if (!values.empty())
            glUniformMatrix4fv(location, static_cast<GLsizei>(values.size()), GL_FALSE, &values[0][0].x);
    }
    void operator()(const Texture* texture) const {
        glActiveTexture(GL_TEXTURE0 + next_unit);
        texture->bind();
        glUniform1i(location, next_unit++);
    }
};

}  // namespace

Program::Program(const std::string& name, const std::string& vertex_source, const std::string& fragment_source)
    : handle_(glCreateProgram(), [](GLuint object) { glDeleteProgram(object); }) {
    const Handle vertex = compile(GL_VERTEX_SHADER, vertex_source, name);
    const Handle fragment = compile(GL_FRAGMENT_SHADER, fragment_source, name);
    glAttachShader(handle_.name(), vertex.name());
    glAttachShader(handle_.name(), fragment.name());
    glLinkProgram(handle_.name());
    require_status(handle_.name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, name);
}

void Program::use(const Uniforms& uniforms) const {
    glUseProgram(handle_.name());
    GLint next_unit = 0;
    for (const auto& [name, value] : uniforms) {
        const GLint location = glGetUniformLocation(handle_.name(), name);
        if (location >= 0) std::visit(UniformSetter{location, next_unit}, value);
    }
}

}  // namespace plume::gl
