#pragma once

#include <memory>

#include "media/frame_sink.h"
#include "media/recipes.h"

namespace plume {

/// One global palette serves the whole clip, so nothing flickers. Frames are spooled to disk until it is known.
std::unique_ptr<FrameSink> open_gif(const std::filesystem::path& path, const Recipe& recipe, const Clip& clip);

}  // namespace plume
