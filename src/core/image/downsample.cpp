#include "core/image/downsample.h"

#include <algorithm>

namespace plume {
namespace {

/// One pass of the separable filter. Transposing lets the same code do both axes.
LinearImage halve_and_transpose(const LinearImage& image) {
    const auto [width, height] = image.size;
    const int half_width = (width + 1) / 2;
    const float footprint = static_cast<float>(width) / static_cast<float>(half_width);
    LinearImage result{{height, half_width}, {}};
    for (int column = 0; column < half_width; ++column) {
        const float start = static_cast<float>(column) * footprint;
        for (int y = 0; y < height; ++y) {
            glm::vec4 sum(0);
            for (int x = static_cast<int>(start); x < width && static_cast<float>(x) < start + footprint; ++x) {
                const auto left = static_cast<float>(x);
                sum += image.pixels[static_cast<size_t>(y) * width + x] *
                       (std::min(left + 1, start + footprint) - std::max(left, start));
            }
            result.pixels.push_back(sum / footprint);
        }
    }
    return result;
}

}  // namespace

LinearImage downsample_2x(const LinearImage& image) {
    return halve_and_transpose(halve_and_transpose(image));
}

}  // namespace plume
