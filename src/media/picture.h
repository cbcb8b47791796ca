#pragma once

#include <filesystem>

#include "core/image.h"

namespace plume {

inline constexpr int longest_picture_side = 8192;

/// Reads a PNG or a JPEG of any kind, as sRGB whatever the file says of its gamma.
/// Throws InputError with the path and what is wrong.
LinearImage load_picture(const std::filesystem::path& path);

}  // namespace plume
