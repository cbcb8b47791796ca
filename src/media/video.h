#pragma once

#include <memory>

#include "media/formats.h"
#include "media/frame_sink.h"

namespace plume {

bool can_encode(const VideoFormat& format);

/// BT.709 in limited range. The same frames give the same bytes.
std::unique_ptr<FrameSink> open_video(const std::filesystem::path& path, const VideoFormat& format, const Clip& clip);

/// Where a video that stops short is kept: NAME.partial.EXT.
std::filesystem::path partial_path(const std::filesystem::path& path);

std::string x264_options(const Encoding& encoding);

}  // namespace plume
