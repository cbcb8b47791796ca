#include "core/image/image_distribution.h"

#include <algorithm>
#include <bit>
#include "core/image/downsample.h"

namespace plume {

ImageDistribution::ImageDistribution(const LinearImage& image) : size_(image.size) {
    if (size_.area() > max_texels) {
        *this = ImageDistribution(downsample_2x(image));
        return;
    }
    const auto side = std::bit_ceil(static_cast<unsigned>(std::max(size_.width, size_.height)));
    add_square(image, {0, 0}, {1, 0}, {0, 1}, static_cast<int>(side));
    if (std::ranges::all_of(colors_, [](const glm::vec3& color) { return color == glm::vec3(1); }))
        colors_ = std::vector<glm::vec3>();

    guide_.resize(texels_.size());
    uint32_t index = 0;
    for (size_t part = 0; part < guide_.size(); ++part) {
        const double start = cumulative_.back() * static_cast<double>(part) / static_cast<double>(guide_.size());
        while (cumulative_[index] <= start) ++index;
        guide_[part] = index;
    }
}

/// The curve enters the square at the texel `corner`, and leaves it at the far end of `along`.
void ImageDistribution::add_square(const LinearImage& image, glm::ivec2 corner, glm::ivec2 along, glm::ivec2 across,
                                   int side) {
    const glm::ivec2 low = glm::min(corner, corner + (along + across) * (side - 1));
    if (low.x >= size_.width || low.y >= size_.height) return;
    if (side == 1) {
        const glm::vec4& pixel = image.pixels[static_cast<size_t>(low.y) * size_.width + low.x];
        if (!(pixel.a > 0)) return;
        texels_.emplace_back(low);
        colors_.push_back(glm::vec3(pixel) / pixel.a);
        cumulative_.push_back((cumulative_.empty() ? 0 : cumulative_.back()) + pixel.a);
        return;
    }
    const int half = side / 2;
    add_square(image, corner, across, along, half);
    add_square(image, corner + across * half, along, across, half);
    add_square(image, corner + (along + across) * half, along, across, half);
    add_square(image, corner + along * (side - 1) + across * (half - 1), -across, -along, half);
}

size_t ImageDistribution::pick(double number) const {
    size_t index = guide_[static_cast<size_t>(number * static_cast<double>(guide_.size()))];
    while (index + 1 < cumulative_.size() && cumulative_[index] <= number * cumulative_.back()) ++index;
    return index;
}

std::vector<float> ImageDistribution::coverage(int side) const {
    const Size squares{(size_.width + side - 1) / side, (size_.height + side - 1) / side};
    std::vector<float> means(squares.area());
    for (size_t index = 0; index < texels_.size(); ++index) {
        const glm::ivec2 square = texel(index) / side;
        const double alpha = cumulative_[index] - (index > 0 ? cumulative_[index - 1] : 0);
        means[static_cast<size_t>(square.y) * squares.width + square.x] += static_cast<float>(alpha / (side * side));
    }
    return means;
}

}  // namespace plume
