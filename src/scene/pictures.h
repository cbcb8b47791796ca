#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "core/image.h"

namespace plume {

/// Loads the pictures that a scene names, each once.
class Pictures {
public:
    explicit Pictures(std::filesystem::path scene_folder) : scene_folder_(std::move(scene_folder)) {}

    /// A path in the scene starts at the scene's folder; one on the command line, at the current folder.
    /// Throws InputError.
    std::shared_ptr<const LinearImage> load(std::string path, bool is_in_scene);

    std::vector<std::filesystem::path> files() const;

private:
    std::filesystem::path scene_folder_;
    std::map<std::filesystem::path, std::shared_ptr<const LinearImage>> loaded_;
};

}  // namespace plume
