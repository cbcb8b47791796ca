#pragma once

#include <glm/mat4x4.hpp>
#include <map>
#include <string>
#include <variant>

#include "core/image/host_depth_array.h"
#include "gl/texture.h"

namespace plume::gl {

/// A texture as an `image2D`, an `image3D` or a `uimageBuffer`.
struct ImageBinding {
    const Texture* texture;
};

/// A uniform that the program lacks, or has optimised away, is silently ignored. An `int` also sets a `bool`, and a
/// `Buffer` is named by its storage block. Textures in main memory are only for shaders that run on the CPU.
struct Uniform {
    const char* name;
    std::variant<int, float, glm::vec2, glm::vec3, glm::vec4, glm::ivec3, glm::mat4, std::vector<glm::vec4>,
                 std::vector<glm::mat4>, const Texture*, ImageBinding, const Buffer*, const HostTexture*,
                 const HostDepthArray*>
        value;
};

using Uniforms = std::vector<Uniform>;

inline Uniforms operator+(Uniforms first, const Uniforms& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// A linked vertex and fragment shader, or a compute shader.
class Program {
public:
    /// Throws MachineError with the driver's log.
    Program(const std::string& name, const std::string& vertex_source, const std::string& fragment_source);
    Program(const std::string& name, const std::string& compute_source);

    /// Binds the program and sets its uniforms.
    void use(const Uniforms& uniforms) const;

private:
    struct Slot {
        int location;
        int unit;  ///< Of a sampler, an image or a storage block.
    };

    void link(const std::string& name, std::span<const Handle> shaders);

    Handle handle_;
    std::map<std::string, Slot, std::less<>> slots_;
};

}  // namespace plume::gl
