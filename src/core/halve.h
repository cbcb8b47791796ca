#pragma once

#include "core/image.h"

namespace plume {

/// Halves the width and height, rounding up, with an area-weighted box filter, so odd sizes keep their mean value.
LinearImage halved(const LinearImage& image);

}  // namespace plume
