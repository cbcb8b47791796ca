#include <fmt/core.h>

#include "cli/command.h"
#include "scene/load.h"

namespace plume::cli {
namespace {

ExitStatus list_scenes() {
    const std::vector<SceneSource> scenes = bundled_scenes();
    size_t width = 0;
    for (const SceneSource& source : scenes) width = std::max(width, source.name.size());
    for (const SceneSource& source : scenes) {
        print_result(fmt::format("{:<{}}  {}\n", source.name, width, load_scene(source).scene.description));
    }
    return success;
}

}  // namespace

Command list_command() {
    return {"list", "List the bundled scenes.", {"plume list"}, {}, list_scenes};
}

}  // namespace plume::cli
