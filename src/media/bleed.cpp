/// Push-pull hole filling over an image pyramid, from Gortler and others 1996, "The Lumigraph".

#include "media/bleed.h"

#include <algorithm>

namespace plume {
namespace {

/// Halves the size with a 4 x 4 box filter. The windows overlap, so colour spreads to every side of an edge at once.
template <class Read>
LinearImage pushed_up(Size size, const Read& weighted_at) {
    LinearImage half{{(size.width + 1) / 2, (size.height + 1) / 2}, {}};
    half.pixels.reserve(half.size.area());
    std::vector<glm::vec4> columns(static_cast<size_t>(size.width) + 3);
    for (int top = 0; top < size.height; top += 2) {
        std::ranges::fill(columns, glm::vec4(0));
        for (int y = std::max(top - 1, 0); y < std::min(top + 3, size.height); ++y) {
            for (int x = 0; x < size.width; ++x) columns[x + 1] += weighted_at(static_cast<size_t>(y) * size.width + x);
        }
        for (int x = 0; x < size.width; x += 2) {
            half.pixels.push_back((columns[x] + columns[x + 1] + columns[x + 2] + columns[x + 3]) / 16.F);
        }
    }
    return half;
}

/// Calls `visit(index, parent)` for each pixel of an image, where `parent` is the pixel of `half` that covers it.
template <class Visit>
void pull_down(Size size, const LinearImage& half, const Visit& visit) {
    for (int y = 0; y < size.height; ++y) {
        const glm::vec4* parents = &half.pixels[static_cast<size_t>(y / 2) * half.size.width];
        for (int x = 0; x < size.width; ++x) visit(static_cast<size_t>(y) * size.width + x, parents[x / 2]);
    }
}

/// Fills transparent pixels from the next coarser level of the pyramid, recursively.
void fill_holes(LinearImage& image) {
    if (image.size.area() == 1) return;
    LinearImage half = pushed_up(image.size, [&](size_t index) { return image.pixels[index]; });
    fill_holes(half);
    pull_down(image.size, half, [&](size_t index, const glm::vec4& parent) {
        if (image.pixels[index].a == 0) image.pixels[index] = parent;
    });
}

template <class Level>
void bleed_levels(Size size, std::vector<Level>& rgba) {
    LinearImage half = pushed_up(size, [&](size_t index) {
        const Level* pixel = &rgba[4 * index];
        return glm::vec4(pixel[0], pixel[1], pixel[2], 1) * static_cast<float>(pixel[3]);
    });
    fill_holes(half);
    for (glm::vec4& pixel : half.pixels) pixel = pixel.a > 0 ? pixel / pixel.a + 0.5F : pixel;
    pull_down(size, half, [&](size_t index, const glm::vec4& parent) {
        Level* pixel = &rgba[4 * index];
        for (int channel = 0; channel < 3 && pixel[3] == 0 && parent.a > 0; ++channel)
            pixel[channel] = static_cast<Level>(parent[channel]);
    });
}

}  // namespace

void bleed(Frame& frame) {
    if (!frame.bytes.rgba.empty()) bleed_levels(frame.bytes.size, frame.bytes.rgba);
    if (!frame.words.rgba.empty()) bleed_levels(frame.words.size, frame.words.rgba);
}

}  // namespace plume
