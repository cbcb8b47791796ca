#include "job/render/scene_clip.h"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "media/output/content_hasher.h"
#include "scene/scene.h"
#include "scene/write.h"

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

std::string digest_of_scene(Scene scene, const std::vector<std::filesystem::path>& assets) {
    scene.schema = scene.description = "";
    scene.output.encoding = {.bits = scene.output.encoding.bits};
    ContentHasher digest;
    digest.update(
        fmt::format("{} {} {}", PLUME_VERSION, scene.output.authored_height.value_or(0), to_json_text(slot(scene))));
    std::set<std::string> contents;  // in an order that does not depend on the current folder
    for (const std::filesystem::path& asset : assets) contents.insert(digest_of_file(asset));
    for (const std::string& content : contents) digest.update(content);
    return digest.hex_digest();
}

}  // namespace

ClipInfo clip_of(const Scene& scene, const JobOptions& options) {
    const OutputSettings& output = scene.output;
    return {.size = output.size,
            .fps = output.fps,
            .encoding = output.encoding,
            .alpha = output.transparent ? std::optional(output.alpha) : std::nullopt,
            .loop = output.loop,
            .frame_count = scene.frame_count(),
            .requested_frames = {0, scene.frame_count() - 1},
            .digest = digest_of_scene(scene, options.assets)};
}

}  // namespace plume
