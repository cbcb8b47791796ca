#pragma once

#include <istream>
#include <string_view>

#include "media/output/atomic_file.h"
#include "media/output/clip_info.h"

namespace plume {

inline constexpr std::string_view exr_magic = "\x76\x2f\x31\x01";

/// Writes the frame's linear buffer as premultiplied half floats, and its passes, with frame metadata if the clip has a
/// digest.
void write_exr(const Frame& frame, const ClipInfo& clip, AtomicFile& file);

/// Whether each attribute ends within the file. OpenEXR allocates its stated size before reading it. Rewinds `file`.
bool has_whole_exr_headers(std::istream& file);

/// Reads R, G, B and any A over the display window, from scan lines or tiles in any compression. Pixels outside the
/// data window are 0. Throws InputError with only the cause.
LinearImage read_exr(std::istream& file, int max_side);

/// False for a truncated file, or one with a malformed header or offset table.
bool is_complete_exr(std::istream& file);

}  // namespace plume
