#pragma once

#include <optional>

#include "core/frame.h"

namespace plume {

/// Composites a pixel over black. Colour (sRGB) and alpha are in levels from 0 to 255, and alpha is kept.
glm::vec4 over_black(const glm::vec4& levels, Alpha alpha);

/// A frame prepared for comparison: float sRGB levels composited over black, so that the colour of a transparent pixel
/// does not count. An EXR's levels may exceed 255.
struct Levels {
    Size size;
    std::vector<glm::vec4> pixels;
};

/// Exactly one of the frame's buffers must be filled.
Levels levels_of(Frame frame, Alpha alpha);

struct Difference {
    double largest = 0;  ///< In levels, over all pixels and channels.
    size_t pixels = 0;  ///< Pixels that differ by more than the tolerance.
    /// The reference in dim grey, with outliers from red (a small difference) to yellow (a large one).
    Image picture;
};

/// The images must have the same size.
Difference difference_of(const Levels& frame, const Levels& reference, double tolerance);

}  // namespace plume
