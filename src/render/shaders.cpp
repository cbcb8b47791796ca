#include "render/shaders.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "render/shader_constants.h"

namespace plume {
namespace {

std::string expand_includes(std::string_view name) {
    const auto file = std::ranges::find(shader_files(), name, &EmbeddedFile::name);
    assert(file != shader_files().end());
    constexpr std::string_view directive = "#include \"";
    std::string text(file->contents);
    for (size_t start = text.find(directive); start != std::string::npos; start = text.find(directive, start)) {
        const size_t first = start + directive.size();
        const size_t end = text.find('"', first);
        text.replace(start, end + 1 - start, expand_includes(text.substr(first, end - first)));
    }
    return text;
}

/// Formats a uniform's value as a GLSL expression, or as an empty string if it cannot be a constant.
struct GlslLiteral {
    static std::string constructor(std::string_view type, const float* components, size_t count) {
        return fmt::format("{}({:.8e})", type, fmt::join(std::span(components, count), ", "));
    }
    std::string operator()(int value) const { return std::to_string(value); }
    std::string operator()(float value) const { return constructor("float", &value, 1); }
    std::string operator()(const glm::vec2& value) const { return constructor("vec2", &value.x, 2); }
    std::string operator()(const glm::vec3& value) const { return constructor("vec3", &value.x, 3); }
    std::string operator()(const glm::vec4& value) const { return constructor("vec4", &value.x, 4); }
    std::string operator()(const glm::mat4& value) const { return constructor("mat4", &value[0].x, 16); }
    std::string operator()(const gl::Texture* /*texture*/) const { return {}; }
    template <class Item>
    std::string operator()(const std::vector<Item>& items) const {
        if (items.empty()) return {};
        std::vector<std::string> texts(items.size());
        std::ranges::transform(items, texts.begin(), *this);
        return fmt::format("{}[]({})", texts[0].substr(0, texts[0].find('(')), fmt::join(texts, ", "));
    }
};

/// Turns each `uniform TYPE NAME;` or `uniform TYPE NAME[SIZE];` that starts a line, and that `constants` names, into
/// a `const` with that value.
std::string inline_constants(std::string text, const gl::Uniforms& constants) {
    constexpr std::string_view keyword = "\nuniform ";
    for (size_t start = text.find(keyword); start != std::string::npos; start = text.find(keyword, start + 1)) {
        const size_t type = start + keyword.size();
        const size_t name = text.find(' ', type) + 1;
        const size_t name_end = text.find_first_of("[;", name);
        const auto constant = std::ranges::find_if(constants, [&](const gl::Uniform& uniform) {
            return text.compare(name, name_end - name, uniform.name) == 0;
        });
        const std::string value = constant != constants.end() ? std::visit(GlslLiteral{}, constant->value) : "";
        if (value.empty()) continue;
        text.replace(start, text.find(';', name) - start,
                     fmt::format("\nconst {}{} = {}", text.substr(type, name_end - type),
                                 text[name_end] == '[' ? "[]" : "", value));
    }
    return text;
}

}  // namespace

gl::Program load_program(std::string_view vertex, std::string_view fragment, const ShaderDefines& defines,
                         const gl::Uniforms& constants) {
    std::string preamble = "#version 330 core\n" + shader_constant_defines();
    for (const auto& [name, enabled] : defines) {
        if (enabled) preamble += fmt::format("#define {}\n", name);
    }
    return {std::string(fragment), preamble + expand_includes(vertex),
            inline_constants(preamble + expand_includes(fragment), constants)};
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
