#pragma once

/// PNG and JPEG pictures. The decoders throw InputError with only the cause, as for a side over `max_side`.

#include <string_view>

#include "core/image/image.h"

namespace plume {

bool is_png_or_jpeg(std::string_view bytes);

/// As linear, premultiplied RGBA, turned upright by its Exif orientation.
LinearImage decode_png_or_jpeg(std::string_view bytes, int max_side);

/// The levels as they are stored, scaled down to `kept_side`.
Image decode_texture(std::string_view bytes, int max_side, int kept_side);

}  // namespace plume
