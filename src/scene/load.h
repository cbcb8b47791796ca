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

    // Loading never simulates. What must is in job/analysis/, and is passed in here.

    BirthRateProbe birth_rate_probe;  ///< For a loop's populations.
    /// Runs once the scene has proved valid. Its warnings are located like the others.
    std::function<void(const Scene&, Diagnostics&)> extra_check;
};

struct LoadedScene {
    Scene scene;
    Scene authored;                            ///< As its file has it, for editing: not scaled, linked or expanded.
    std::vector<std::string> warnings;         ///< Formatted, with their locations.
    std::vector<std::filesystem::path> files;  ///< The scene file, its assets, and all files that those name.
    /// For each file field in order: its file, and then the files that were read through it.
    std::vector<std::vector<std::filesystem::path>> asset_sources;
};

/// Decodes and parses a scene, applies the overrides, loads the files that it names, and validates it.
/// Throws InputError with a line for each error.
LoadedScene load_scene(const SceneSource& source, const LoadOptions& options = {});

struct SceneSummary {
    std::string description;
    std::vector<Parameter> parameters;
};

/// Reads only these two of a scene that is known to be valid.
SceneSummary summarize_scene(const SceneSource& source);

}  // namespace plume
