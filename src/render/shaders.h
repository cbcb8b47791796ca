#pragma once

#include "core/embedded.h"
#include "gl/program.h"
#include "stage/view.h"

namespace plume {

/// The contents of shaders/.
std::span<const EmbeddedFile> shader_files();

/// A preprocessor macro, left undefined unless it is enabled. Software GL runs both sides of a branch, so whatever a
/// scene does not use is compiled out.
struct ShaderDefine {
    std::string_view name;
    bool enabled;
};
using ShaderDefines = std::vector<ShaderDefine>;

inline ShaderDefines operator+(ShaderDefines first, const ShaderDefines& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Takes the names of two files of shaders/, and follows their `#include "name"` lines. `features` are values for the
/// fragment shader's `bool` uniforms, which are compiled in.
gl::Program load_program(std::string_view vertex, std::string_view fragment, const ShaderDefines& defines = {},
                         const gl::Uniforms& features = {});

gl::Program load_compute_program(std::string_view name, const ShaderDefines& defines = {},
                                 const gl::Uniforms& features = {});

/// Runs a thread for each of `count` items, which it finds by shaders/items.glsl.
void dispatch_items(const gl::Program& program, const gl::Uniforms& uniforms, size_t count);

enum class ShaderStage { fragment, compute };
/// For a `ScreenPass`.
gl::Program load_screen_program(ShaderStage stage, std::string_view name, const ShaderDefines& defines = {},
                                const gl::Uniforms& features = {});

/// The uniforms of shaders/camera.glsl.
gl::Uniforms camera_uniforms(const View& view);

/// The matrix to clip space, for positions relative to the eye. A perspective has an infinite far plane, and a near
/// plane as distant as the empty `clearance` around the eye allows, which keeps the depths precise at any scale.
glm::mat4 view_projection(const View& view, double clearance, glm::vec2 jitter);

}  // namespace plume
