#include "media/image/image_diff.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/common.hpp>

#include "core/image/color.h"
#include "media/image/frame_loader.h"

namespace plume {
namespace {

/// The sRGB transfer function, scaled to 255 and not clamped above 1.
float linear_to_srgb_level(float linear) {
    return 255 * (linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F);
}

}  // namespace

glm::vec4 composite_over_black(const glm::vec4& levels, AlphaMode alpha) {
    const float opacity = levels.a / 255;
    if (alpha == AlphaMode::premultiplied || opacity == 1) return levels;
    if (alpha == AlphaMode::straight_srgb) return {glm::vec3(levels) * opacity, levels.a};
    const auto premultiply = [opacity](float level) {
        return linear_to_srgb_level(opacity * static_cast<float>(srgb_to_linear(level / 255)));
    };
    return {premultiply(levels.r), premultiply(levels.g), premultiply(levels.b), levels.a};
}

ComparisonImage to_comparison_image(Frame frame, AlphaMode alpha) {
    ComparisonImage image{frame_size(frame), {}};
    image.pixels.reserve(image.size.area());
    for (const glm::vec4& linear : frame.linear.pixels) {
        image.pixels.emplace_back(linear_to_srgb_level(linear.r), linear_to_srgb_level(linear.g),
                                  linear_to_srgb_level(linear.b), 255 * linear.a);
    }
    convert_bit_depth(frame, {.srgb16 = true});
    for (size_t offset = 0; offset < frame.srgb16.rgba.size(); offset += 4) {
        const uint16_t* words = &frame.srgb16.rgba[offset];
        image.pixels.push_back(composite_over_black(glm::vec4(words[0], words[1], words[2], words[3]) / 257.F, alpha));
    }
    return image;
}

ImageDiff diff_images(const ComparisonImage& frame, const ComparisonImage& reference, double tolerance) {
    assert(frame.size == reference.size);
    ImageDiff diff{.heatmap = {frame.size, {}}};
    std::vector<uint8_t>& heatmap = diff.heatmap.rgba;
    heatmap.reserve(4 * frame.size.area());
    const auto to_byte = [](float level) { return static_cast<uint8_t>(level > 0 ? std::min(level, 255.F) : 0); };
    for (size_t index = 0; index < frame.pixels.size(); ++index) {
        const glm::vec4& expected = reference.pixels[index];
        const glm::vec4 delta = glm::abs(frame.pixels[index] - expected);
        const bool is_number = !std::isnan(delta.r + delta.g + delta.b + delta.a);
        const float max_delta = is_number ? std::max({delta.r, delta.g, delta.b, delta.a}) : INFINITY;
        diff.max_difference = std::max<double>(diff.max_difference, max_delta);
        if (max_delta > tolerance) {
            ++diff.outlier_count;
            heatmap.insert(heatmap.end(), {255, to_byte(4 * max_delta), 0, 255});
        } else {
            const uint8_t grey = to_byte(0.12F * (expected.r + expected.g + expected.b));
            heatmap.insert(heatmap.end(), {grey, grey, grey, 255});
        }
    }
    return diff;
}

}  // namespace plume
