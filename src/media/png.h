#pragma once

#include <istream>

#include "media/clip.h"
#include "media/pending_file.h"

namespace plume {

/// Writes RGB, or RGBA if the clip has alpha, at the clip's bit depth, with frame metadata if the clip has a digest.
void write_png(const Frame& frame, const Clip& clip, PendingFile& file);
/// Writes 8-bit RGB with no metadata.
void write_png(const Image& image, PendingFile& file);
/// False for a truncated file.
bool is_whole_png(std::istream& file);

}  // namespace plume
