#include "scene/asset_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/embedded.h"
#include "core/errors.h"
#include "geometry/built_in_meshes.h"
#include "geometry/model/built_in_models.h"
#include "media/import/font.h"
#include "media/import/footage_loader.h"
#include "media/import/image_loader.h"
#include "media/import/mesh_loader.h"
#include "media/import/model_loader.h"
#include "media/import/svg.h"
#include "media/vdb/vdb_sequence.h"

namespace plume {

std::span<const EmbeddedFile> embedded_logo();

namespace {

constexpr size_t max_total_pixels = 200'000'000;
constexpr size_t max_total_triangles = 10'000'000;

void check_budget(size_t limit, std::string_view unit, size_t used, const std::filesystem::path& file) {
    if (used <= limit) return;
    throw InputError(fmt::format("cannot read {}: the files before it have over {} million {}, which is the limit",
                                 file.string(), limit / 1'000'000, unit));
}

bool is_built_in(const std::filesystem::path& file) {
    return file.native().starts_with(built_in_mesh_prefix);
}

template <class Asset>
const std::filesystem::path& file_of(const Asset& asset,
                                     const std::map<std::filesystem::path, std::shared_ptr<const Asset>>& cache) {
    return std::ranges::find(cache, &asset, [](const auto& entry) { return entry.second.get(); })->first;
}

}  // namespace

std::filesystem::path AssetCache::resolve_path(std::string path, SourceLocation location) const {
    if (!location.flag.empty() || is_built_in(path)) return path;
    std::ranges::replace(path, '\\', '/');  // A scene may come from Windows.
    return (location.file != nullptr ? location.file->folder : scene_folder_) / path;
}

std::shared_ptr<const LinearImage> AssetCache::image(const std::filesystem::path& file) {
    std::shared_ptr<const LinearImage>& image = images_[file];
    if (image) return image;
    if (file == "builtin:logo")
        return image = std::make_shared<const LinearImage>(rasterize_svg(embedded_logo().front().contents));
    check_budget(max_total_pixels, "pixels", pixel_count_, file);
    image = std::make_shared<const LinearImage>(load_image(file));
    pixel_count_ += image->pixels.size();
    return image;
}

std::shared_ptr<const TriangleMesh> AssetCache::mesh(const std::filesystem::path& file) {
    std::shared_ptr<const TriangleMesh>& mesh = meshes_[file];
    if (mesh) return mesh;
    if (is_built_in(file)) {
        std::optional<TriangleMesh> made = built_in_mesh(file.native());
        if (!made)
            throw InputError(fmt::format(
                R"(there is no mesh {}; the built-in ones are "builtin:" with chunk, coin, cube, knot or leaf)",
                file.string()));
        return mesh = std::make_shared<const TriangleMesh>(std::move(*made));
    }
    std::error_code ignored;
    if (const std::string name = std::string(built_in_mesh_prefix) + file.filename().string();
        !std::filesystem::exists(file, ignored) && built_in_mesh(name))
        throw InputError(fmt::format(R"(there is no file {}; did you mean "{}"?)", file.string(), name));
    check_budget(max_total_triangles, "triangles", triangle_count_, file);
    mesh = std::make_shared<const TriangleMesh>(load_mesh(file, &(reports_[file] = {})));
    triangle_count_ += mesh->triangles.size();
    return mesh;
}

std::shared_ptr<const VolumeSequence> AssetCache::volume(const std::filesystem::path& file) {
    std::shared_ptr<const VolumeSequence>& volume = volumes_[file];
    if (!volume) volume = open_vdb_sequence(file, reports_[file] = {});
    return volume;
}

std::shared_ptr<const Model> AssetCache::model(const std::filesystem::path& file) {
    std::shared_ptr<const Model>& model = models_[file];
    if (model) return model;
    if (is_built_in(file)) {
        std::optional<Model> made = built_in_model(file.native());
        if (made) return model = std::make_shared<const Model>(std::move(*made));
        throw InputError(fmt::format(
            R"(there is no model {}; the built-in ones are "builtin:runner" and "builtin:dancer")", file.string()));
    }
    check_budget(max_total_triangles, "triangles", triangle_count_, file);
    model = std::make_shared<const Model>(load_model(file, reports_[file] = {}));
    triangle_count_ += model->triangle_count();
    return model;
}

std::shared_ptr<const Footage> AssetCache::footage(const std::filesystem::path& file) {
    std::shared_ptr<const Footage>& footage = footage_[file];
    if (!footage) footage = open_footage(file, reports_[file] = {});
    return footage;
}

std::shared_ptr<const Font> AssetCache::font(const std::filesystem::path& file) {
    std::shared_ptr<const Font>& font = fonts_[file];
    if (!font) font = std::make_shared<const Font>(load_font(file));
    return font;
}

std::shared_ptr<const SceneSource> AssetCache::scene(const std::string& name, const std::filesystem::path& file) {
    std::shared_ptr<const SceneSource>& scene = scenes_[{file, name}];
    if (!scene) scene = std::make_shared<const SceneSource>(find_scene(name, file));
    return scene;
}

std::vector<std::string> AssetCache::warnings(const std::filesystem::path& file) const {
    const auto found = reports_.find(file);
    return found != reports_.end() ? found->second.warnings : std::vector<std::string>();
}

std::vector<std::filesystem::path> AssetCache::sources_of(const LinearImage& image) const {
    const std::filesystem::path& file = file_of(image, images_);
    return is_built_in(file) ? std::vector<std::filesystem::path>() : std::vector{file};
}

std::vector<std::filesystem::path> AssetCache::sources_of(const TriangleMesh& mesh) const {
    return with_referenced_files(file_of(mesh, meshes_));
}

std::vector<std::filesystem::path> AssetCache::sources_of(const Model& model) const {
    return with_referenced_files(file_of(model, models_));
}

std::vector<std::filesystem::path> AssetCache::sources_of(const Footage& footage) const {
    return reports_.at(file_of(footage, footage_)).referenced_files;
}

std::vector<std::filesystem::path> AssetCache::sources_of(const Font& font) const {
    return {file_of(font, fonts_)};
}

std::vector<std::filesystem::path> AssetCache::with_referenced_files(const std::filesystem::path& file) const {
    if (is_built_in(file)) return {};
    std::vector<std::filesystem::path> paths = reports_.at(file).referenced_files;
    paths.insert(paths.begin(), file);
    return paths;
}

std::vector<std::filesystem::path> AssetCache::sources_of(const VolumeSequence& volume) const {
    return reports_.at(file_of(volume, volumes_)).referenced_files;
}

std::vector<std::filesystem::path> AssetCache::files() const {
    std::set<std::filesystem::path> paths;
    for (const auto& [file, cached_image] : images_) {
        if (!is_built_in(file)) paths.insert(file);
    }
    for (const auto& [file, cached_font] : fonts_) paths.insert(file);
    for (const auto& [key, cached_scene] : scenes_) {
        if (!key.first.empty() && !(cached_scene && cached_scene->file.empty())) paths.insert(key.first);
    }
    for (const auto& [file, cached_mesh] : meshes_) {
        if (!is_built_in(file)) paths.insert(file);
    }
    for (const auto& [file, cached_model] : models_) {
        if (!is_built_in(file)) paths.insert(file);
    }
    for (const auto& [file, report] : reports_) {
        paths.insert(report.referenced_files.begin(), report.referenced_files.end());
        paths.insert(report.unread_files.begin(), report.unread_files.end());
    }
    return {paths.begin(), paths.end()};
}

}  // namespace plume
