#include "media/difference.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/common.hpp>

#include "core/color.h"
#include "media/frame_file.h"

namespace plume {
namespace {

/// The sRGB transfer function, scaled to 255 and not clamped above 1.
float level_of_light(float light) {
    return 255 * (light <= 0.0031308F ? 12.92F * light : 1.055F * std::pow(light, 1 / 2.4F) - 0.055F);
}

}  // namespace

glm::vec4 over_black(const glm::vec4& levels, Alpha alpha) {
    const float share = levels.a / 255;
    if (alpha == Alpha::premultiplied || share == 1) return levels;
    if (alpha == Alpha::straight_srgb) return {glm::vec3(levels) * share, levels.a};
    const auto dimmed = [share](float level) {
        return level_of_light(share * static_cast<float>(srgb_to_linear(level / 255)));
    };
    return {dimmed(levels.r), dimmed(levels.g), dimmed(levels.b), levels.a};
}

Levels levels_of(Frame frame, Alpha alpha) {
    Levels levels{size_of(frame), {}};
    levels.pixels.reserve(levels.size.area());
    for (const glm::vec4& light : frame.light.pixels) {
        levels.pixels.emplace_back(level_of_light(light.r), level_of_light(light.g), level_of_light(light.b),
                                   255 * light.a);
    }
    add_forms(frame, {.words = true});
    for (size_t at = 0; at < frame.words.rgba.size(); at += 4) {
        const uint16_t* words = &frame.words.rgba[at];
        levels.pixels.push_back(over_black(glm::vec4(words[0], words[1], words[2], words[3]) / 257.F, alpha));
    }
    return levels;
}

Difference difference_of(const Levels& frame, const Levels& reference, double tolerance) {
    assert(frame.size == reference.size);
    Difference difference{.picture = {frame.size, {}}};
    std::vector<uint8_t>& picture = difference.picture.rgba;
    picture.reserve(4 * frame.size.area());
    const auto byte = [](float level) { return static_cast<uint8_t>(level > 0 ? std::min(level, 255.F) : 0); };
    for (size_t index = 0; index < frame.pixels.size(); ++index) {
        const glm::vec4& wanted = reference.pixels[index];
        const glm::vec4 apart = glm::abs(frame.pixels[index] - wanted);
        const bool is_number = !std::isnan(apart.r + apart.g + apart.b + apart.a);
        const float most = is_number ? std::max({apart.r, apart.g, apart.b, apart.a}) : INFINITY;
        difference.largest = std::max<double>(difference.largest, most);
        if (most > tolerance) {
            ++difference.pixels;
            picture.insert(picture.end(), {255, byte(4 * most), 0, 255});
        } else {
            const uint8_t grey = byte(0.12F * (wanted.r + wanted.g + wanted.b));
            picture.insert(picture.end(), {grey, grey, grey, 255});
        }
    }
    return difference;
}

}  // namespace plume
