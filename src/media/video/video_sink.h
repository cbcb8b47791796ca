#pragma once

#include <memory>

#include "core/cancel.h"
#include "media/output/encoder_config.h"
#include "media/output/frame_sink.h"

namespace plume {

/// For the formats that libav writes frame by frame.
std::unique_ptr<FrameSink> open_video_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                           const ClipInfo& clip, CancelToken cancel);

}  // namespace plume
