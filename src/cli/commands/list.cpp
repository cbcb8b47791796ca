#include <fmt/core.h>

#include "cli/command.h"
#include "scene/load.h"
#include "scene/text.h"

namespace plume::cli {
namespace {

/// As `size=1 (0.2 to 5 m)`. A default that is long is left out.
std::string control_text(const Parameter& parameter) {
    constexpr size_t max_default_bytes = 20;
    std::string text = parameter.name;
    if (parameter.value.text.size() <= max_default_bytes) text += "=" + parameter.value.text;
    if (!parameter.min || !parameter.max) return text;
    return fmt::format("{} ({} to {}{}{})", text, number_text(*parameter.min), number_text(*parameter.max),
                       parameter.unit.empty() ? "" : " ", parameter.unit);
}

ExitStatus list_scenes() {
    const std::vector<SceneSource> scenes = bundled_scenes();
    size_t width = 0;
    for (const SceneSource& source : scenes) width = std::max(width, source.name.size());
    for (const SceneSource& source : scenes) {
        const auto [description, parameters] = summarize_scene(source);
        std::string controls;
        for (const Parameter& parameter : parameters)
            controls += (controls.empty() ? " Controls: " : ", ") + control_text(parameter);
        print_result(fmt::format("{:<{}}  {}{}\n", source.name, width, description, controls));
    }
    return success;
}

}  // namespace

Command list_command() {
    return {"list",
            "List the bundled scenes, and the library's effects with their controls.",
            {"plume list"},
            {},
            list_scenes};
}

}  // namespace plume::cli
