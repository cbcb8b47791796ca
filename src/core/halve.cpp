#include "core/halve.h"

#include <algorithm>

namespace plume {
namespace {

/// One pass of the separable filter. Transposing lets the same code do both axes.
LinearImage halve_and_transpose(const LinearImage& image) {
    const auto [width, height] = image.size;
    const int half = (width + 1) / 2;
    const float span = static_cast<float>(width) / static_cast<float>(half);
    LinearImage result{{height, half}, {}};
    for (int column = 0; column < half; ++column) {
        const float from = static_cast<float>(column) * span;
        for (int y = 0; y < height; ++y) {
            glm::vec4 sum(0);
            for (int x = static_cast<int>(from); x < width && static_cast<float>(x) < from + span; ++x) {
                const auto left = static_cast<float>(x);
                sum += image.pixels[static_cast<size_t>(y) * width + x] *
                       (std::min(left + 1, from + span) - std::max(left, from));
            }
            result.pixels.push_back(sum / span);
        }
    }
    return result;
}

}  // namespace

LinearImage halved(const LinearImage& image) {
    return halve_and_transpose(halve_and_transpose(image));
}

}  // namespace plume
