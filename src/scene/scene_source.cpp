#include "scene/scene_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/embedded.h"
#include "core/errors.h"
#include "core/files.h"
#include "scene/text.h"

namespace plume {

std::span<const EmbeddedFile> embedded_scenes();

namespace {

constexpr size_t max_scene_mebibytes = 16;

std::string read_scene_file(const std::string& path) {
    try {
        return read_file(path, max_scene_mebibytes, Pipes::allow);
    } catch (const InputError& cause) {
        throw InputError(fmt::format("{}: cannot be read: {}", path, cause.what()));
    }
}

std::optional<SceneSource> find_bundled_scene(const std::string& name) {
    for (SceneSource& scene : bundled_scenes()) {
        if (scene.name == name) return std::move(scene);
    }
    return {};
}

std::string suggest_scene_name(const std::string& name) {
    const std::vector<SceneSource> scenes = bundled_scenes();
    std::vector<std::string_view> names;
    names.reserve(scenes.size());
    for (const SceneSource& scene : scenes) names.push_back(scene.name);
    return suggest(std::filesystem::path(name).stem().string(), names, "`plume list` shows the bundled scenes");
}

}  // namespace

std::vector<SceneSource> bundled_scenes() {
    std::vector<SceneSource> scenes;
    for (const EmbeddedFile& file : embedded_scenes()) {
        scenes.push_back({std::filesystem::path(file.name).stem().string(), std::string(file.contents), {}});
    }
    std::ranges::sort(scenes, {}, &SceneSource::name);
    return scenes;
}

SceneSource bundled_scene(const std::string& name) {
    if (std::optional<SceneSource> scene = find_bundled_scene(name)) return std::move(*scene);
    throw InputError(fmt::format("{}: no bundled scene has that name; {}", name, suggest_scene_name(name)));
}

SceneSource find_scene(const std::string& name) {
    namespace fs = std::filesystem;
    std::error_code ignored;  // Reading the file reports any error.
    const fs::file_type type = fs::status(name, ignored).type();
    // A folder does not hide a bundled scene, since a folder of frames is often named after its scene.
    if (type != fs::file_type::not_found && type != fs::file_type::directory)
        return {name, read_scene_file(name), name};
    if (std::optional<SceneSource> scene = find_bundled_scene(name)) return std::move(*scene);

    if (type == fs::file_type::directory) throw InputError(fmt::format("{}: is a folder; give a scene's file", name));
    const std::string with_extension = name + ".json";
    const std::string hint = fs::exists(with_extension, ignored)
                                 ? fmt::format("did you mean {}?", in_quotes(with_extension))
                                 : suggest_scene_name(name);
    throw InputError(fmt::format("{}: there is no such file or bundled scene; {}", name, hint));
}

}  // namespace plume
