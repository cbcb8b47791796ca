#pragma once

#include <memory>

#include "core/cancel.h"
#include "media/output/encoder_config.h"
#include "media/output/frame_sink.h"

namespace plume {

/// One global palette serves the whole clip, so nothing flickers. Frames are spooled to disk until it is known.
std::unique_ptr<FrameSink> open_gif_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                         const ClipInfo& clip, CancelToken cancel);

}  // namespace plume
