#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "core/image/image.h"
#include "geometry/triangle_mesh.h"
#include "media/import/import_report.h"
#include "scene/json/diagnostic_report.h"
#include "scene/scene_source.h"

namespace plume {

struct Font;
class Footage;
struct Model;
class VolumeSequence;

/// Loads and caches the files that a scene names, within a budget of pixels and triangles.
class AssetCache {
public:
    explicit AssetCache(std::filesystem::path scene_folder) : scene_folder_(std::move(scene_folder)) {}

    /// A path in a scene file is relative to that file's folder; one from the command line, to the current folder.
    std::filesystem::path resolve_path(std::string path, SourceLocation location) const;

    /// These throw InputError if the file cannot be read or the budget is spent.
    std::shared_ptr<const LinearImage> image(const std::filesystem::path& file);
    std::shared_ptr<const TriangleMesh> mesh(const std::filesystem::path& file);
    /// `file` may be the pattern of a sequence. This only finds the files: they are read when they are needed.
    std::shared_ptr<const VolumeSequence> volume(const std::filesystem::path& file);

    std::shared_ptr<const Model> model(const std::filesystem::path& file);
    /// As for `volume`.
    std::shared_ptr<const Footage> footage(const std::filesystem::path& file);
    std::shared_ptr<const Font> font(const std::filesystem::path& file);
    /// An effect's scene, as `find_scene` has it.
    std::shared_ptr<const SceneSource> scene(const std::string& name, const std::filesystem::path& file);

    /// What the loader had to say about a file that it could read.
    std::vector<std::string> warnings(const std::filesystem::path& file) const;

    /// The files that an asset from this cache was read from: its own, and then those that it names.
    std::vector<std::filesystem::path> sources_of(const LinearImage& image) const;
    std::vector<std::filesystem::path> sources_of(const TriangleMesh& mesh) const;
    std::vector<std::filesystem::path> sources_of(const VolumeSequence& volume) const;
    std::vector<std::filesystem::path> sources_of(const Model& model) const;
    std::vector<std::filesystem::path> sources_of(const Footage& footage) const;
    std::vector<std::filesystem::path> sources_of(const Font& font) const;

    /// Every file that was requested or that one of those names, whether or not it could be read.
    std::vector<std::filesystem::path> files() const;

private:
    std::vector<std::filesystem::path> with_referenced_files(const std::filesystem::path& file) const;

    std::filesystem::path scene_folder_;
    std::map<std::filesystem::path, std::shared_ptr<const LinearImage>> images_;
    std::map<std::filesystem::path, std::shared_ptr<const TriangleMesh>> meshes_;
    std::map<std::filesystem::path, std::shared_ptr<const VolumeSequence>> volumes_;
    std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
    std::map<std::filesystem::path, std::shared_ptr<const Footage>> footage_;
    std::map<std::filesystem::path, std::shared_ptr<const Font>> fonts_;
    std::map<std::pair<std::filesystem::path, std::string>, std::shared_ptr<const SceneSource>> scenes_;
    std::map<std::filesystem::path, ImportReport> reports_;  ///< For all but the images.
    size_t pixel_count_ = 0;
    size_t triangle_count_ = 0;
};

}  // namespace plume
