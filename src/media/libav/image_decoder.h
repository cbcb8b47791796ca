#pragma once

#include <filesystem>

#include "media/libav/libav.h"

namespace plume::av {

/// An image file format, recognised by its magic number.
struct FileSignature {
    std::string_view magic;
    std::string_view name;
    AVCodecID codec;
};
inline constexpr FileSignature png_signature{"\x89PNG\r\n\x1a\n", "PNG", AV_CODEC_ID_PNG};
inline constexpr FileSignature jpeg_signature{"\xff\xd8\xff", "JPEG", AV_CODEC_ID_MJPEG};
inline constexpr FileSignature exr_signature{"\x76\x2f\x31\x01", "EXR", AV_CODEC_ID_EXR};

/// Both throw InputError with only the cause; the caller adds the file's name.
Owned<AVPacket> read_packet(const std::filesystem::path& path);
Owned<AVFrame> decode_image(const AVPacket& file, const std::array<FileSignature, 2>& accepted, int max_side);

}  // namespace plume::av
