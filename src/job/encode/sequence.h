#pragma once

#include "job/frame_selection.h"
#include "media/output/clip_info.h"
#include "media/output/frame_pattern.h"

namespace plume {

/// PNG or EXR frames on disk, of one clip and with none missing.
struct Sequence {
    FramePattern pattern;
    ClipInfo clip;  ///< Its requested range is the frames to read. The digest is empty if they have no metadata.
    std::vector<std::string> warnings;

    /// Throws InputError.
    Frame load(int64_t number) const;
};

/// With no selection, expects the range that the frames' metadata records, so a lost first or last shard is noticed.
/// Throws InputError.
Sequence find_sequence(const std::string& pattern, const std::optional<FrameSelection>& selection);

}  // namespace plume
