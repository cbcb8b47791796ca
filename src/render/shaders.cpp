#include "render/shaders.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

namespace plume {
namespace {

std::string expanded(std::string_view name) {
    const auto file = std::ranges::find(shader_files(), name, &EmbeddedFile::name);
    assert(file != shader_files().end());
    constexpr std::string_view directive = "#include \"";
    std::string text(file->contents);
    for (size_t start = text.find(directive); start != std::string::npos; start = text.find(directive, start)) {
        const size_t first = start + directive.size();
        const size_t end = text.find('"', first);
        text.replace(start, end + 1 - start, expanded(text.substr(first, end - first)));
    }
    return text;
}

}  // namespace

gl::Program load_program(std::string_view vertex, std::string_view fragment, const Switches& switches) {
    std::string preamble = "#version 330 core\n";
    for (const auto& [name, on] : switches) {
        if (on) preamble += fmt::format("#define {}\n", name);
    }
    return {std::string(fragment), preamble + expanded(vertex), preamble + expanded(fragment)};
}

gl::Uniforms camera_uniforms(const View& view) {
    return {{"eye", glm::vec3(view.eye)},
            {"right", glm::vec3(view.right)},
            {"down", glm::vec3(view.down)},
            {"forward", glm::vec3(view.forward)},
            {"frame_center", 0.5F * glm::vec2(view.size.width, view.size.height)},
            {"focal_length", static_cast<float>(view.focal_length)},
            {"perspective", view.perspective ? 1.F : 0.F}};
}

}  // namespace plume
