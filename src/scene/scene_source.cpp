#include "scene/scene_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/embedded.h"
#include "core/errors.h"
#include "core/files.h"
#include "scene/text.h"

namespace plume {

std::span<const EmbeddedFile> embedded_scenes();
std::span<const EmbeddedFile> embedded_library();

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
    const std::string stem = std::filesystem::path(name).stem().string();
    const std::string in_library = std::string(library_prefix) + stem;
    const bool means_library = name.starts_with(library_prefix) ||
                               (std::ranges::count(names, in_library) > 0 && std::ranges::count(names, stem) == 0);
    return suggest(means_library ? in_library : stem, names, "`plume list` shows the bundled scenes");
}

}  // namespace

std::vector<SceneSource> bundled_scenes() {
    std::vector<SceneSource> scenes;
    const auto add = [&](std::span<const EmbeddedFile> files, std::string_view prefix) {
        for (const EmbeddedFile& file : files)
            scenes.push_back({std::string(prefix) + std::filesystem::path(file.name).stem().string(),
                              std::string(file.contents),
                              {}});
        std::ranges::sort(std::span(scenes).last(files.size()), {}, &SceneSource::name);
    };
    add(embedded_scenes(), "");
    add(embedded_library(), library_prefix);
    return scenes;
}

SceneSource bundled_scene(const std::string& name) {
    if (std::optional<SceneSource> scene = find_bundled_scene(name)) return std::move(*scene);
    throw InputError(fmt::format("{}: no bundled scene has that name; {}", name, suggest_scene_name(name)));
}

SceneSource find_scene(const std::string& name) {
    return find_scene(name, name);
}

SceneSource find_scene(const std::string& name, const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code ignored;  // Reading the file reports any error.
    const fs::file_type type = fs::status(path, ignored).type();
    // A folder does not hide a bundled scene, since a folder of frames is often named after its scene.
    if (type != fs::file_type::not_found && type != fs::file_type::directory)
        return {path, read_scene_file(path), path};
    if (std::optional<SceneSource> scene = find_bundled_scene(name)) return std::move(*scene);

    if (type == fs::file_type::directory) throw InputError(fmt::format("{}: is a folder; give a scene's file", path));
    const std::string with_extension = name + ".json";
    const std::string hint = fs::exists(path + ".json", ignored)
                                 ? fmt::format("did you mean {}?", in_quotes(with_extension))
                                 : suggest_scene_name(name);
    throw InputError(fmt::format("{}: there is no such file or bundled scene; {}", name, hint));
}

}  // namespace plume
