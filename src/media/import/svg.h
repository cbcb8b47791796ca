#pragma once

#include <string_view>
#include "core/image/image.h"

namespace plume {

/// Draws an SVG with librsvg in a child process, 2,048 pixels along its longer side. It reads no other file. Throws
/// InputError with only the cause.
LinearImage rasterize_svg(std::string_view bytes);

}  // namespace plume
