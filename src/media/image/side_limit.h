#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "core/image/image.h"

namespace plume {

/// Throws InputError with only the cause.
inline void check_image_sides(Size size, int max_side) {
    if (std::max(size.width, size.height) <= max_side) return;
    throw InputError(
        fmt::format("it is {}x{}, and a side may be {} pixels at most", size.width, size.height, max_side));
}

}  // namespace plume
