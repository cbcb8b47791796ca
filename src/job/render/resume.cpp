#include "job/render/resume.h"

#include <fmt/core.h>

#include <fstream>

#include "core/errors.h"
#include "core/strings.h"
#include "media/image/frame_loader.h"

namespace plume {
namespace {

std::string mismatch_reason(const std::optional<ClipInfo>& found, const ClipInfo& clip) {
    if (!found) return "does not say what it was rendered from";
    if (found->size != clip.size) return fmt::format("was rendered at {}x{}", found->size.width, found->size.height);
    if (found->fps != clip.fps) return fmt::format("was rendered at {} fps", found->fps.to_string());
    if (found->frame_count != clip.frame_count) return "is from a clip of " + counted(found->frame_count, "frame");
    return "was made from another scene, with other settings, or by another release";
}

/// Sets `warning` if the image is from another renderer.
bool is_written(const Destination& destination, int64_t frame, const ClipInfo& clip, std::string& warning) {
    const std::filesystem::path path = destination.path_for(frame);
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) return false;
    const std::optional<ClipInfo> found = read_frame_metadata(path);
    // Plume renames only complete files into place, but a copy or a power cut may truncate one.
    std::ifstream file(path, std::ios::binary);
    if (!std::get<ImageFileFormat>(destination.format().writer).is_complete(file)) return false;
    if (!found || found->digest != clip.digest) {
        throw InputError(
            fmt::format("--resume: {} {}; choose another folder, or leave out --resume to replace the frames",
                        path.string(), mismatch_reason(found, clip)));
    }
    if (found->renderer != clip.renderer && warning.empty()) {
        warning = fmt::format(
            "warning: {} was drawn by another renderer, {}, and this is {}; their pixels may differ slightly",
            path.string(), found->renderer, clip.renderer);
    }
    return true;
}

}  // namespace

void skip_written(RenderPlan& plan, const ClipInfo& clip, const JobContext& context) {
    std::string warning;
    std::vector<int64_t> written;
    for (auto& [destination, frames] : plan.outputs) {
        if (destination.kind() == Destination::Kind::video) continue;
        const std::optional<FramePattern>& pattern = destination.pattern();
        for (const int64_t frame : pattern ? pattern->frames_on_disk() : std::vector{frames.first}) {
            if (is_written(destination, frame, clip, warning) && frames.contains(frame))
                frames.skipped.push_back(frame);
        }
        written.insert(written.end(), frames.skipped.begin(), frames.skipped.end());
    }
    if (!warning.empty()) context.report(MessageKind::warning, warning);

    std::ranges::sort(written);
    written.erase(std::unique(written.begin(), written.end()), written.end());
    std::erase_if(written, [&](int64_t frame) {
        return std::ranges::any_of(plan.outputs, [frame](const auto& each) { return each.frames.contains(frame); });
    });
    plan.frames.skipped = std::move(written);
}

}  // namespace plume
