#include "job/render/resume.h"

#include <fmt/core.h>

#include <fstream>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/strings.h"
#include "media/image/frame_loader.h"

namespace plume {
namespace {

std::string mismatch_reason(const std::optional<ClipInfo>& found, const ClipInfo& clip) {
    if (!found) return "does not say what it was rendered from";
    if (found->size != clip.size) return fmt::format("was rendered at {}x{}", found->size.width, found->size.height);
    if (found->fps != clip.fps) return fmt::format("was rendered at {} fps", found->fps.to_string());
    if (found->frame_count != clip.frame_count) return "is from a clip of " + counted(found->frame_count, "frame");
    if (found->digest == clip.digest) return "was made from other assets";
    return "was made from another scene, with other settings, or by another release";
}

/// Plume renames only complete files into place, but a copy, a power cut or a failing disk may damage one. Only
/// decoding it finds all that a reader would refuse.
bool is_intact(const Destination& destination, int64_t frame, std::optional<Size> expected_size) {
    const std::filesystem::path path = destination.path_for(frame);
    std::ifstream file(path, std::ios::binary);
    if (!std::get<ImageFileFormat>(destination.format().writer).is_complete(file)) return false;
    try {
        const Size size = frame_size(load_frame(path));
        return size == expected_size.value_or(size);
    } catch (const InputError&) {
        return false;
    }
}

/// Those of `frames` that are intact, in order. They are decoded in parallel, as far as a fixed memory budget allows.
std::vector<int64_t> intact_frames(const Destination& destination, const std::vector<int64_t>& frames,
                                   const ClipInfo& clip, const JobContext& context) {
    constexpr size_t max_pixels_at_once = size_t{1} << 24U;
    const size_t batch_size = std::clamp<size_t>(max_pixels_at_once / clip.size.area(), 1, thread_count());
    Progress progress(context.sink, "verifying", std::ssize(frames), "frames");
    std::vector<int64_t> intact;
    for (size_t first = 0; first < frames.size(); first += batch_size) {
        std::vector<char> passed(std::min(batch_size, frames.size() - first));
        parallel_for(passed.size(), [&](size_t index) {
            passed[index] = static_cast<char>(is_intact(destination, frames[first + index], clip.size));
        });
        for (size_t index = 0; index < passed.size(); ++index) {
            if (passed[index] != 0) intact.push_back(frames[first + index]);
        }
        progress.set_done(static_cast<int64_t>(first + passed.size()));
    }
    return intact;
}

/// Whether the frame's header says that it belongs to the clip. Sets `warning` if it is from another release or
/// renderer, or its assets cannot be verified.
bool is_written(const Destination& destination, int64_t frame, const ClipInfo& clip, std::string& warning) {
    const std::filesystem::path path = destination.path_for(frame);
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) return false;
    const std::optional<ClipInfo> found = read_frame_metadata(path);
    const bool is_same_scene = found && found->digest == clip.digest && !found->has_other_assets_than(clip);
    const bool is_as_expected = is_same_scene && found->release == clip.release && found->renderer == clip.renderer;
    if (!is_as_expected && !is_intact(destination, frame, std::nullopt))
        return false;  // the damage may be in the header
    if (!is_same_scene) {
        throw InputError(
            fmt::format("--resume: {} {}; choose another folder, or leave out --resume to replace the frames",
                        path.string(), mismatch_reason(found, clip)));
    }
    if (found->release != clip.release && warning.empty()) {
        warning = fmt::format(
            "warning: {} was drawn by Plume {}, and this is {}; the clip may jump where they meet, so "
            "leave out --resume to draw it all again",
            path.string(), found->release, clip.release);
    }
    if (found->renderer != clip.renderer && warning.empty()) {
        warning = fmt::format(
            "warning: {} was drawn by another renderer, {}, and this is {}; their pixels may differ slightly",
            path.string(), found->renderer, clip.renderer);
    }
    if (found->asset_digest != clip.asset_digest && warning.empty()) {
        warning = fmt::format("warning: {} does not record all its assets; if any has changed, leave out --resume",
                              path.string());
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
        std::vector<int64_t> candidates;
        for (const int64_t frame : pattern ? pattern->frames_on_disk() : std::vector{frames.first}) {
            if (is_written(destination, frame, clip, warning) && frames.contains(frame)) candidates.push_back(frame);
        }
        frames.skipped = intact_frames(destination, candidates, clip, context);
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
