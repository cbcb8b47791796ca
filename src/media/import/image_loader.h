#pragma once

#include <filesystem>

#include "core/image/image.h"

namespace plume {

inline constexpr int max_image_side = 8192;

/// Loads a PNG, JPEG, SVG, EXR or Radiance picture as linear, premultiplied RGBA. A PNG or JPEG is taken to be sRGB,
/// whatever gamma it declares, and is turned upright by its Exif orientation. Throws InputError with the path and the
/// cause.
LinearImage load_image(const std::filesystem::path& path);

}  // namespace plume
