#pragma once

#include <istream>

#include "media/output/atomic_file.h"
#include "media/output/clip_info.h"

namespace plume {

/// Writes the frame's linear buffer as premultiplied half floats, with frame metadata if the clip has a digest.
void write_exr(const Frame& frame, const ClipInfo& clip, AtomicFile& file);
/// False for a truncated file.
bool is_complete_exr(std::istream& file);

}  // namespace plume
