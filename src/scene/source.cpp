#include "scene/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "core/embedded.h"
#include "core/errors.h"
#include "scene/text.h"

namespace plume {

std::span<const EmbeddedFile> embedded_scenes();

namespace {

constexpr size_t most_megabytes = 16;

[[noreturn]] void fail_to_read(const std::string& path) {
    throw InputError(fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno)));
}

/// Reads in chunks, since a pipe has no known size.
std::string read_file(const std::string& path) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) fail_to_read(path);
    std::string bytes;
    std::array<char, 65536> piece{};
    while (const size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
        bytes.append(piece.data(), count);
        if (bytes.size() > most_megabytes << 20U) {
            throw InputError(fmt::format("{}: is too large for a scene; the limit is {} MB", path, most_megabytes));
        }
    }
    if (std::ferror(file.get()) != 0) fail_to_read(path);
    return bytes;
}

std::optional<SceneSource> look_up(const std::string& name) {
    for (SceneSource& scene : bundled_scenes()) {
        if (scene.name == name) return std::move(scene);
    }
    return {};
}

std::string advise_on_name(const std::string& name) {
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
    if (std::optional<SceneSource> scene = look_up(name)) return std::move(*scene);
    throw InputError(fmt::format("{}: no bundled scene has that name; {}", name, advise_on_name(name)));
}

SceneSource find_scene(const std::string& name) {
    namespace fs = std::filesystem;
    std::error_code ignored;  // Reading the file reports any error.
    const fs::file_type type = fs::status(name, ignored).type();
    // A folder does not hide a bundled scene, since a folder of frames is often named after its scene.
    if (type != fs::file_type::not_found && type != fs::file_type::directory) return {name, read_file(name), name};
    if (std::optional<SceneSource> scene = look_up(name)) return std::move(*scene);

    if (type == fs::file_type::directory) throw InputError(fmt::format("{}: is a folder; give a scene's file", name));
    const std::string with_extension = name + ".json";
    const std::string advice = fs::exists(with_extension, ignored)
                                   ? fmt::format("did you mean {}?", in_quotes(with_extension))
                                   : advise_on_name(name);
    throw InputError(fmt::format("{}: there is no such file or bundled scene; {}", name, advice));
}

}  // namespace plume
