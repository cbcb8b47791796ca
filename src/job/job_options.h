#pragma once

#include <filesystem>
#include <vector>

namespace plume {

/// Options common to the jobs that load a scene.
struct JobOptions {
    std::filesystem::path stats;                ///< The `--stats` file, or empty.
    std::vector<std::filesystem::path> inputs;  ///< Scenes and their assets, which no output may replace.
    std::vector<std::vector<std::filesystem::path>> asset_sources;  ///< As in `LoadedScene`.
};

}  // namespace plume
