#pragma once

#include <cstdint>
#include <glm/gtc/type_precision.hpp>
#include <vector>
#include "core/image/image.h"

namespace plume {

/// Picks an image's texels in proportion to their alpha, by inverting the cumulative distribution. They are listed
/// along a Hilbert curve, so evenly spread numbers give evenly spread points (Steigleder and McCool 2003).
class ImageDistribution {
public:
    /// A larger image is halved until it fits.
    static constexpr size_t max_texels = 1 << 22;

    explicit ImageDistribution(const LinearImage& image);

    /// Whether the image is wholly transparent. Nothing may then be picked.
    bool empty() const { return texels_.empty(); }
    Size size() const { return size_; }
    /// False if it is all white.
    bool has_color() const { return !colors_.empty(); }

    /// From a number in [0, 1).
    size_t pick(double number) const;
    /// From the top left corner.
    glm::ivec2 texel(size_t index) const { return texels_[index]; }
    /// Linear, and not premultiplied.
    glm::vec3 color(size_t index) const { return colors_[index]; }
    /// The mean alpha of each square of `side` texels, row by row.
    std::vector<float> coverage(int side) const;

private:
    void add_square(const LinearImage& image, glm::ivec2 corner, glm::ivec2 along, glm::ivec2 across, int side);

    Size size_;
    std::vector<glm::u16vec2> texels_;
    std::vector<glm::vec3> colors_;
    std::vector<double> cumulative_;
    std::vector<uint32_t> guide_;  ///< Where the search starts, for each equal part of the total (Chen and Asau 1974).
};

}  // namespace plume
