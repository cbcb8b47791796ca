#pragma once

#include <istream>

#include "media/clip.h"
#include "media/pending_file.h"

namespace plume {

/// Writes the frame's linear buffer as premultiplied half floats, with frame metadata if the clip has a digest.
void write_exr(const Frame& frame, const Clip& clip, PendingFile& file);
/// False for a truncated file.
bool is_whole_exr(std::istream& file);

}  // namespace plume
