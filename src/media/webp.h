#pragma once

#include <memory>

#include "media/frame_sink.h"
#include "media/recipes.h"

namespace plume {

/// Encodes every frame in full with libwebp. libav's encoder reuses pixels that barely changed, which leaves ghosts in
/// thin smoke, and it merges equal frames and then loses the last one's duration.
std::unique_ptr<FrameSink> open_webp(const std::filesystem::path& path, const Recipe& recipe, const Clip& clip);

}  // namespace plume
