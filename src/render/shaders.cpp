#include "render/shaders.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <set>

#include "gl/draw.h"
#include "render/shader_constants.h"

namespace plume {
namespace {

/// Each file is included once, where it is first named.
std::string expand_includes(std::string_view name, std::set<std::string>& seen) {
    if (!seen.emplace(name).second) return "";
    const auto file = std::ranges::find(shader_files(), name, &EmbeddedFile::name);
    assert(file != shader_files().end());
    constexpr std::string_view directive = "#include \"";
    std::string text(file->contents);
    for (size_t start = text.find(directive); start != std::string::npos; start = text.find(directive, start)) {
        const size_t first = start + directive.size();
        const size_t end = text.find('"', first);
        text.replace(start, end + 1 - start, expand_includes(text.substr(first, end - first), seen));
    }
    return text;
}

std::string source_of(bool is_compute, std::initializer_list<std::string_view> names, const ShaderDefines& defines,
                      const gl::Uniforms& features) {
    std::string text = (is_compute ? "#version 430 core\n" : "#version 330 core\n") + shader_constant_defines();
    for (const auto& [define, enabled] : defines) {
        if (enabled) text += fmt::format("#define {}\n", define);
    }
    std::set<std::string> seen;
    for (const std::string_view name : names) text += expand_includes(name, seen);
    for (const auto& [feature, value] : features) {
        const std::string declaration = fmt::format("uniform bool {};", feature);
        if (const size_t start = text.find(declaration); start != std::string::npos)
            text.replace(start, declaration.size(),
                         fmt::format("const bool {} = {};", feature, std::get<int>(value) != 0));
    }
    return text;
}

}  // namespace

gl::Program load_program(std::string_view vertex, std::string_view fragment, const ShaderDefines& defines,
                         const gl::Uniforms& features) {
    return {std::string(fragment), source_of(false, {vertex}, defines, {}),
            source_of(false, {fragment}, defines, features)};
}

gl::Program load_compute_program(std::string_view name, const ShaderDefines& defines, const gl::Uniforms& features) {
    return {std::string(name), source_of(true, {name}, defines, features)};
}

void dispatch_items(const gl::Program& program, const gl::Uniforms& uniforms, size_t count) {
    constexpr size_t groups_per_row = 1024;
    const size_t groups = groups_for(count, group_size);
    gl::dispatch(program, uniforms + gl::Uniforms{{"item_count", static_cast<int>(count)}},
                 std::min(groups, groups_per_row), groups_for(groups, groups_per_row));
}

gl::Program load_screen_program(ShaderStage stage, std::string_view name, const ShaderDefines& defines,
                                const gl::Uniforms& features) {
    if (stage == ShaderStage::compute)
        return {std::string(name), source_of(true, {"pixel.glsl", name, "screen_pass.comp"}, defines, features)};
    return {std::string(name), source_of(false, {"fullscreen.vert"}, {}, {}),
            source_of(false, {"pixel.glsl", name, "screen_pass.frag"}, defines, features)};
}

glm::mat4 view_projection(const View& view, double clearance, glm::vec2 jitter) {
    const glm::dvec4 w = view.perspective ? glm::dvec4(view.forward, 0) : glm::dvec4(0, 0, 0, 1);
    const double to_corner = glm::length(Vec3(view.size.width / 2.0, view.size.height / 2.0, view.focal_length));
    const double near = std::max(0.5 * clearance * view.focal_length / to_corner, view.near_depth());
    const double depth_range = 500 * std::max(clearance, view.height_at(1)) + view.camera_depth;
    const glm::dvec4 z =
        view.perspective ? glm::dvec4(view.forward, -2 * near) : glm::dvec4(view.forward / depth_range, -1);
    const glm::dvec4 x = glm::dvec4(view.right * view.focal_length, 0) + w * double{jitter.x};
    const glm::dvec4 y = glm::dvec4(view.down * view.focal_length, 0) + w * double{jitter.y};
    return glm::transpose(glm::dmat4(x * (2.0 / view.size.width), y * (2.0 / view.size.height), z, w));
}

gl::Uniforms camera_uniforms(const View& view) {
    return {{"eye", glm::vec3(view.eye)},
            {"right", glm::vec3(view.right)},
            {"down", glm::vec3(view.down)},
            {"forward", glm::vec3(view.forward)},
            {"frame_center", 0.5F * glm::vec2(view.size.width, view.size.height)},
            {"focal_length", static_cast<float>(view.focal_length)},
            {"camera_depth", static_cast<float>(view.camera_depth)},
            {"perspective", view.perspective ? 1.F : 0.F}};
}

}  // namespace plume
