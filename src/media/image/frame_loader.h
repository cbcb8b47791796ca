#pragma once

#include <filesystem>

#include "media/output/clip_info.h"

namespace plume {

/// Loads a frame with no colour conversion: a PNG into the 8- or 16-bit buffer, an EXR into the linear one.
/// Throws InputError.
Frame load_frame(const std::filesystem::path& path);

/// Reads the clip's properties from a PNG or EXR header. Empty if Plume did not write the file. Throws InputError.
std::optional<ClipInfo> read_frame_metadata(const std::filesystem::path& path);

Size frame_size(const Frame& frame);
/// Fills the 8-bit buffer from the 16-bit one, or the reverse, if it is wanted and empty.
void convert_bit_depth(Frame& frame, PixelFormats wanted);

}  // namespace plume
