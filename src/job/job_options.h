#pragma once

#include <filesystem>
#include <vector>

namespace plume {

/// What every job is told.
struct JobOptions {
    bool quiet = false;
    std::filesystem::path stats;                ///< Where the figures go, as JSON. Empty for nowhere.
    std::vector<std::filesystem::path> inputs;  ///< The scene's file and its assets, which no output may replace.
};

}  // namespace plume
