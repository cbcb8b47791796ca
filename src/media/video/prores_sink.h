#pragma once

#include <memory>

#include "core/cancel.h"
#include "media/output/encoder_config.h"
#include "media/output/frame_sink.h"

namespace plume {

/// Writes ProRes 4444 through libav's prores_ks, and corrects where FFmpeg 5.1 departs from SMPTE RDD 36. FFmpeg's own
/// decoder forgives those faults; Apple's hardware decoders are reported to lose the alpha.
std::unique_ptr<FrameSink> open_prores_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                            const ClipInfo& clip, CancelToken cancel);

}  // namespace plume
