#pragma once

#include <istream>

#include "media/output/atomic_file.h"
#include "media/output/clip_info.h"

namespace plume {

/// Writes RGB, or RGBA if the clip has alpha, at the clip's bit depth, with frame metadata if the clip has a digest.
void write_png(const Frame& frame, const ClipInfo& clip, AtomicFile& file);
/// Writes 8-bit RGB with no metadata.
void write_png(const Image& image, AtomicFile& file);
/// False for a truncated file.
bool is_complete_png(std::istream& file);

}  // namespace plume
