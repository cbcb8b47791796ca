#pragma once

/// Frame metadata: each PNG and EXR header records the clip that the frame belongs to. Unlike a sidecar file, it cannot
/// go stale or be left behind, and machines that share a folder need not agree on who writes it.

#include <string_view>

#include "media/output/clip_info.h"

namespace plume {

/// Lines of "key=value". They are the same for every frame, whichever shard rendered it.
std::string format_frame_metadata(const ClipInfo& clip);

/// Searches `bytes` for the metadata. Empty if it is absent or malformed.
std::optional<ClipInfo> parse_frame_metadata(std::string_view bytes);

}  // namespace plume
