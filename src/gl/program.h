#pragma once

#include <glm/mat4x4.hpp>
#include <string>
#include <variant>

#include "gl/texture.h"

namespace plume::gl {

/// A uniform that the program lacks, or has optimised away, is silently ignored.
struct Uniform {
    const char* name;
    std::variant<int, float, glm::vec2, glm::vec3, glm::vec4, glm::mat4, std::vector<glm::vec4>, std::vector<glm::mat4>,
                 const Texture*>
        value;
};

using Uniforms = std::vector<Uniform>;

inline Uniforms operator+(Uniforms first, const Uniforms& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// A linked vertex and fragment shader.
class Program {
public:
    /// Throws MachineError with the driver's log.
    Program(const std::string& name, const std::string& vertex_source, const std::string& fragment_source);

    /// Binds the program and sets its uniforms. Textures take successive texture units.
    void use(const Uniforms& uniforms) const;

private:
    Handle handle_;
};

}  // namespace plume::gl
