#include "scene/asset_cache.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "media/import/image_loader.h"
#include "media/import/mesh_loader.h"

namespace plume {
namespace {

constexpr size_t max_total_pixels = 200'000'000;
constexpr size_t max_total_triangles = 10'000'000;

void check_budget(size_t limit, std::string_view unit, size_t used, const std::filesystem::path& file) {
    if (used <= limit) return;
    throw InputError(fmt::format("cannot read {}: the files before it have over {} million {}, which is the limit",
                                 file.string(), limit / 1'000'000, unit));
}

}  // namespace

std::filesystem::path AssetCache::resolve_path(std::string path, bool is_from_scene_file) const {
    if (!is_from_scene_file) return path;
    std::ranges::replace(path, '\\', '/');  // A scene may come from Windows.
    return scene_folder_ / path;
}

std::shared_ptr<const LinearImage> AssetCache::image(const std::filesystem::path& file) {
    std::shared_ptr<const LinearImage>& image = images_[file];
    if (image) return image;
    check_budget(max_total_pixels, "pixels", pixel_count_, file);
    image = std::make_shared<const LinearImage>(load_image(file));
    pixel_count_ += image->pixels.size();
    return image;
}

std::shared_ptr<const TriangleMesh> AssetCache::mesh(const std::filesystem::path& file) {
    std::shared_ptr<const TriangleMesh>& mesh = meshes_[file];
    if (mesh) return mesh;
    check_budget(max_total_triangles, "triangles", triangle_count_, file);
    mesh = std::make_shared<const TriangleMesh>(load_mesh(file));
    triangle_count_ += mesh->triangles.size();
    return mesh;
}

std::vector<std::filesystem::path> AssetCache::files() const {
    std::vector<std::filesystem::path> paths;
    paths.reserve(images_.size() + meshes_.size());
    for (const auto& [file, cached_image] : images_) paths.push_back(file);
    for (const auto& [file, cached_mesh] : meshes_) paths.push_back(file);
    return paths;
}

}  // namespace plume
