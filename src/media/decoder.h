#pragma once

#include <filesystem>

#include "media/libav.h"

namespace plume::av {

/// An image file format, recognised by its magic number.
struct Signature {
    std::string_view magic;
    std::string_view name;
    AVCodecID codec;
};
inline constexpr Signature png_signature{"\x89PNG\r\n\x1a\n", "PNG", AV_CODEC_ID_PNG};
inline constexpr Signature jpeg_signature{"\xff\xd8\xff", "JPEG", AV_CODEC_ID_MJPEG};
inline constexpr Signature exr_signature{"\x76\x2f\x31\x01", "EXR", AV_CODEC_ID_EXR};

/// Both throw InputError with only the cause; the caller adds the file's name.
Owned<AVPacket> read_file(const std::filesystem::path& path);
Owned<AVFrame> decode(const AVPacket& file, const std::array<Signature, 2>& kinds, int longest_side);

}  // namespace plume::av
