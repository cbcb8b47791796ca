#include "job/render/scene_clip.h"

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <set>

#include "job/render/digest_text.h"
#include "media/output/content_hasher.h"
#include "scene/scene.h"

namespace plume {
namespace {

std::string digest_of_file(const std::filesystem::path& path) {
    ContentHasher digest;
    std::ifstream file(path, std::ios::binary);
    std::vector<char> chunk(1 << 16);
    while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
        digest.update({chunk.data(), static_cast<size_t>(file.gcount())});
    }
    return digest.hex_digest();
}

using AssetSources = std::vector<std::vector<std::filesystem::path>>;
using FileDigests = std::map<std::filesystem::path, std::string>;

FileDigests digests_of_files(const AssetSources& assets) {
    FileDigests digests;
    for (const auto& sources : assets) {
        for (const std::filesystem::path& file : sources) {
            if (!digests.contains(file)) digests[file] = digest_of_file(file);
        }
    }
    return digests;
}

/// What is hashed must not change, or frames that are already on disk could no longer be resumed. So the prefix stays
/// as the first release wrote it; the release that drew a frame is recorded beside the digest.
std::string digest_of_scene(Scene scene, const AssetSources& assets, const FileDigests& files) {
    scene.schema = scene.description = "";
    scene.output.encoding = {.bits = scene.output.encoding.bits};
    ContentHasher digest;
    digest.update(fmt::format("0.1.0 {} {}", scene.output.authored_height.value_or(0), digest_text(scene)));
    std::set<std::string> contents;
    for (const auto& sources : assets) {
        if (!sources.empty()) contents.insert(files.at(sources.front()));
    }
    for (const std::string& content : contents) digest.update(content);
    return digest.hex_digest();
}

/// Hashes the files' contents in the order of the scene's fields, which detects two swapped assets without depending on
/// their paths. Empty for fewer than two distinct files, which the scene's digest covers.
std::string digest_of_assets(const AssetSources& assets, const FileDigests& files) {
    std::set<std::string> contents;
    ContentHasher digest;
    for (const auto& sources : assets) {
        for (const std::filesystem::path& file : sources) digest.update(*contents.insert(files.at(file)).first);
    }
    return contents.size() > 1 ? digest.hex_digest() : "";
}

}  // namespace

ClipInfo clip_of(const Scene& scene, const JobOptions& options) {
    const OutputSettings& output = scene.output;
    const FileDigests files = digests_of_files(options.asset_sources);
    return {.size = output.size,
            .fps = output.fps,
            .encoding = output.encoding,
            .alpha = output.transparent ? std::optional(output.alpha) : std::nullopt,
            .loop = output.loop,
            .frame_count = scene.frame_count(),
            .requested_frames = {0, scene.frame_count() - 1},
            .digest = digest_of_scene(scene, options.asset_sources, files),
            .asset_digest = digest_of_assets(options.asset_sources, files),
            .start_number = output.start_number,
            .tonemap = std::string(
                scene.post.tonemap != Tonemap::none ? tonemap_names[static_cast<size_t>(scene.post.tonemap)] : "")};
}

}  // namespace plume
