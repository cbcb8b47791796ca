#pragma once

#include <optional>

#include "core/frame_rate.h"
#include "media/output/frame_set.h"

namespace plume {

/// `--frames N` or `--frames A:B`.
struct FrameSelection {
    int64_t first = 0;
    std::optional<int64_t> last;  ///< Included. Empty for a lone N.

    FrameRange range() const { return {first, last.value_or(first)}; }
};

/// `--shard I/N`.
struct Shard {
    int64_t number = 1;
    int64_t count = 1;

    /// The shards' lengths differ by one at most. Some have no frame if there are too few.
    FrameRange of(FrameRange frames) const {
        return {frames.first + frames.count() * (number - 1) / count,
                frames.first + frames.count() * number / count - 1};
    }
};

/// The whole clip if there is no selection. Throws InputError if the selection lies outside the clip.
FrameRange selected_frames(const std::optional<FrameSelection>& selection, int64_t frame_count, FrameRate fps);

}  // namespace plume
