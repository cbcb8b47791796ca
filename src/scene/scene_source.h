#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace plume {

/// The raw bytes of a scene, from a file or bundled in the program.
struct SceneSource {
    std::string name;  ///< As the user gave it, for messages.
    std::string bytes;
    std::filesystem::path file;  ///< Empty for a bundled scene.
};

/// The names of the effects that are made to be placed start with this.
inline constexpr std::string_view library_prefix = "lib/";

/// The scenes compiled into the program, sorted by name, with the library last.
std::vector<SceneSource> bundled_scenes();

/// Throws InputError, which suggests the nearest name.
SceneSource bundled_scene(const std::string& name);

/// The file at that path, or else the bundled scene of that name. Throws InputError.
SceneSource find_scene(const std::string& name);
/// The same, where `name` leads to `path`. With an empty path only the bundled scenes are searched.
SceneSource find_scene(const std::string& name, const std::string& path);

}  // namespace plume
