#pragma once

#include <istream>

#include "media/output/atomic_file.h"
#include "media/output/clip_info.h"

namespace plume {

/// Colour is tagged with an sRGB chunk. Data, such as depth, is not, so that importers leave its values alone.
enum class PngContent { srgb, data };

/// Writes RGB, or RGBA if the clip has alpha, at the clip's bit depth, with frame metadata if the clip has a digest.
void write_png(const Frame& frame, const ClipInfo& clip, AtomicFile& file);
/// Writes 8 bits with no frame metadata.
void write_png(const Image& image, AtomicFile& file, bool has_alpha = false, PngContent content = PngContent::srgb);
/// False for a truncated file.
bool is_complete_png(std::istream& file);

// The parts of an 8-bit PNG, which an APNG shares.

/// Four bytes, big-endian.
std::string png_integer(size_t number);
std::string png_chunk(std::string_view type, std::string_view data);
/// The signature and the chunks that describe the pixels.
std::string png_header(Size size, bool has_alpha, PngContent content = PngContent::srgb);
/// The filtered and compressed rows, for an IDAT chunk. Throws MachineError that names `file`.
std::string png_image_data(const Image& image, bool has_alpha, const AtomicFile& file);

}  // namespace plume
