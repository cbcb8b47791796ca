#pragma once

#include <memory>

#include "core/cancel.h"
#include "media/output/encoder_config.h"
#include "media/output/frame_sink.h"

namespace plume {

/// Raw 4:2:0 frames. The format is too simple to need libav's muxer.
std::unique_ptr<FrameSink> open_y4m_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                         const ClipInfo& clip, CancelToken cancel);

}  // namespace plume
