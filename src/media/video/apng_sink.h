#pragma once

#include <memory>

#include "core/cancel.h"
#include "media/output/encoder_config.h"
#include "media/output/frame_sink.h"

namespace plume {

/// Writes an animated PNG in which each frame replaces the rectangle that changed. libav's encoder is not used because
/// it may blend a frame over the last, which drops colour whose alpha is 0: all of a premultiplied glow.
std::unique_ptr<FrameSink> open_apng_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                          const ClipInfo& clip, CancelToken cancel);

}  // namespace plume
