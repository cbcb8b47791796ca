#pragma once

#include "scene/override.h"
#include "scene/scene.h"
#include "scene/scene_source.h"

namespace plume {

class AssetCache;

struct LoadOptions {
    std::vector<Override> overrides;  ///< Applied in order.
    std::optional<double> end_time;   ///< The end of the run in seconds, if not the scene's duration.
    AssetCache* assets = nullptr;     ///< A cache from an earlier load, to avoid reading files again.
    bool check_view = false;          ///< Warns if nothing is in view, which may take a short trial run.
};

struct LoadedScene {
    Scene scene;
    std::vector<std::string> warnings;         ///< Formatted, with their locations.
    std::vector<std::filesystem::path> files;  ///< The scene file, its images and its meshes.
};

/// Decodes and parses a scene, applies the overrides, loads the files that it names, and validates it.
/// Throws InputError with a line for each error.
LoadedScene load_scene(const SceneSource& source, const LoadOptions& options = {});

}  // namespace plume
