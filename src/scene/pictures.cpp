#include "scene/pictures.h"

#include <algorithm>

#include "media/picture.h"

namespace plume {

std::shared_ptr<const LinearImage> Pictures::load(std::string path, bool is_in_scene) {
    if (is_in_scene) std::ranges::replace(path, '\\', '/');  // A scene may come from Windows.
    const std::filesystem::path file = is_in_scene ? scene_folder_ / path : std::filesystem::path(path);
    if (!loaded_.contains(file)) loaded_[file] = std::make_shared<const LinearImage>(load_picture(file));
    return loaded_[file];
}

std::vector<std::filesystem::path> Pictures::files() const {
    std::vector<std::filesystem::path> paths;
    paths.reserve(loaded_.size());
    for (const auto& [file, image] : loaded_) paths.push_back(file);
    return paths;
}

}  // namespace plume
