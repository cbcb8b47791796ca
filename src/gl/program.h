#pragma once

#include <glm/mat4x4.hpp>
#include <string>
#include <variant>

#include "gl/texture.h"

namespace plume::gl {

/// One that a program does not have, or has optimised away, is passed over.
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

class Program {
public:
    /// Throws MachineError with the driver's log.
    Program(const std::string& name, const std::string& vertex_source, const std::string& fragment_source);

    void use(const Uniforms& uniforms) const;

private:
    Handle handle_;
};

}  // namespace plume::gl
