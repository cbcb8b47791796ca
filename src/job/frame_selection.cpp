#include "job/frame_selection.h"

#include <fmt/core.h>

#include "core/errors.h"

namespace plume {

FrameRange selected_frames(const std::optional<FrameSelection>& selection, int64_t frame_count, FrameRate fps) {
    if (frame_count < 1) {
        throw InputError(
            fmt::format("the duration is too short to hold a frame at {} fps; lengthen it", fps.to_string()));
    }
    const FrameRange all{0, frame_count - 1};
    if (!selection) return all;
    const FrameRange frames = selection->range();
    if (frames.last < frames.first) {
        throw InputError(
            fmt::format("--frames {0}:{1} runs backwards; try --frames {1}:{0}", frames.first, frames.last));
    }
    if (!all.contains(frames.first) || !all.contains(frames.last)) {
        throw InputError(
            fmt::format("--frames: there is no frame {}; the clip has frames 0 to {}, and --duration sets its length",
                        all.contains(frames.first) ? frames.last : frames.first, all.last));
    }
    return frames;
}

}  // namespace plume
