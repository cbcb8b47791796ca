#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "core/image.h"
#include "core/triangle_mesh.h"

namespace plume {

/// Loads and caches the images and meshes that a scene names, within a budget of pixels and triangles.
class Assets {
public:
    explicit Assets(std::filesystem::path scene_folder) : scene_folder_(std::move(scene_folder)) {}

    /// A path in the scene file is relative to that file's folder; one from the command line, to the current folder.
    std::filesystem::path locate(std::string path, bool is_in_scene) const;

    /// Both throw InputError if the file cannot be read or the budget is spent.
    std::shared_ptr<const LinearImage> picture(const std::filesystem::path& file);
    std::shared_ptr<const TriangleMesh> mesh(const std::filesystem::path& file);

    /// Every file that was requested, including those that failed to load.
    std::vector<std::filesystem::path> files() const;

private:
    std::filesystem::path scene_folder_;
    std::map<std::filesystem::path, std::shared_ptr<const LinearImage>> pictures_;
    std::map<std::filesystem::path, std::shared_ptr<const TriangleMesh>> meshes_;
    size_t pixels_ = 0;
    size_t triangles_ = 0;
};

}  // namespace plume
