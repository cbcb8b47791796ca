#pragma once

#include "core/image/image.h"

namespace plume {

/// Halves the width and height, rounding up, with an area-weighted box filter, so odd sizes keep their mean value.
LinearImage downsample_2x(const LinearImage& image);

}  // namespace plume
