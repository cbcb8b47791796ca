#pragma once

#include <memory>

#include "core/cancel.h"
#include "media/output/encoder_config.h"
#include "media/output/frame_sink.h"

namespace plume {

/// Encodes every frame in full with libwebp. libav's encoder reuses pixels that barely changed, which leaves ghosts in
/// thin smoke, and it merges equal frames and then loses the last one's duration.
std::unique_ptr<FrameSink> open_webp_sink(const std::filesystem::path& path, const EncoderConfig& config,
                                          const ClipInfo& clip, CancelToken cancel);

}  // namespace plume
