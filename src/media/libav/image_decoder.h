#pragma once

#include <string_view>

#include "media/libav/libav.h"

namespace plume::av {

inline constexpr size_t max_image_mebibytes = 1024;

/// An image file format, recognised by its magic number.
struct FileSignature {
    std::string_view magic;
    std::string_view name;
    AVCodecID codec;
};
inline constexpr FileSignature png_signature{"\x89PNG\r\n\x1a\n", "PNG", AV_CODEC_ID_PNG};
inline constexpr FileSignature jpeg_signature{"\xff\xd8\xff", "JPEG", AV_CODEC_ID_MJPEG};

/// Decodes a file of the given format. Throws InputError with only the cause; the caller adds the file's name.
Owned<AVFrame> decode_image(std::string_view bytes, const FileSignature& signature, int max_side);

}  // namespace plume::av
