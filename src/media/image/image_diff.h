#pragma once

#include <optional>

#include "core/image/frame.h"

namespace plume {

/// Composites a pixel over black. Colour (sRGB) and alpha are in levels from 0 to 255, and alpha is kept.
glm::vec4 composite_over_black(const glm::vec4& levels, AlphaMode alpha);

/// A frame prepared for comparison: float sRGB levels composited over black, so that the colour of a transparent pixel
/// does not count. An EXR's levels may exceed 255.
struct ComparisonImage {
    Size size;
    std::vector<glm::vec4> pixels;
};

/// Exactly one of the frame's buffers must be filled.
ComparisonImage to_comparison_image(Frame frame, AlphaMode alpha);

struct ImageDiff {
    double max_difference = 0;  ///< In levels, over all pixels and channels.
    size_t outlier_count = 0;   ///< Pixels that differ by more than the tolerance.
    /// The reference in dim grey, with outliers from red (a small difference) to yellow (a large one).
    Image heatmap;
};

/// The images must have the same size.
ImageDiff diff_images(const ComparisonImage& frame, const ComparisonImage& reference, double tolerance);

}  // namespace plume
