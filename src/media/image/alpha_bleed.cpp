/// Push-pull hole filling over an image pyramid, from Gortler and others 1996, "The Lumigraph".

#include "media/image/alpha_bleed.h"

#include <algorithm>

namespace plume {
namespace {

/// Halves the size with a 4 x 4 box filter. The windows overlap, so colour spreads to every side of an edge at once.
template <class Read>
LinearImage downsample(Size size, const Read& premultiplied_at) {
    LinearImage half{{(size.width + 1) / 2, (size.height + 1) / 2}, {}};
    half.pixels.reserve(half.size.area());
    std::vector<glm::vec4> column_sums(static_cast<size_t>(size.width) + 3);
    for (int top = 0; top < size.height; top += 2) {
        std::ranges::fill(column_sums, glm::vec4(0));
        for (int y = std::max(top - 1, 0); y < std::min(top + 3, size.height); ++y) {
            for (int x = 0; x < size.width; ++x)
                column_sums[x + 1] += premultiplied_at(static_cast<size_t>(y) * size.width + x);
        }
        for (int x = 0; x < size.width; x += 2) {
            half.pixels.push_back((column_sums[x] + column_sums[x + 1] + column_sums[x + 2] + column_sums[x + 3]) /
                                  16.F);
        }
    }
    return half;
}

/// Calls `visit(index, parent)` for each pixel of an image, where `parent` is the pixel of `half` that covers it.
template <class Visit>
void for_each_with_parent(Size size, const LinearImage& half, const Visit& visit) {
    for (int y = 0; y < size.height; ++y) {
        const glm::vec4* parents = &half.pixels[static_cast<size_t>(y / 2) * half.size.width];
        for (int x = 0; x < size.width; ++x) visit(static_cast<size_t>(y) * size.width + x, parents[x / 2]);
    }
}

/// Fills transparent pixels from the next coarser level of the pyramid, recursively.
void fill_holes(LinearImage& image) {
    if (image.size.area() == 1) return;
    LinearImage half = downsample(image.size, [&](size_t index) { return image.pixels[index]; });
    fill_holes(half);
    for_each_with_parent(image.size, half, [&](size_t index, const glm::vec4& parent) {
        if (image.pixels[index].a == 0) image.pixels[index] = parent;
    });
}

template <class Channel>
void bleed_channels(Size size, std::vector<Channel>& rgba) {
    LinearImage half = downsample(size, [&](size_t index) {
        const Channel* pixel = &rgba[4 * index];
        return glm::vec4(pixel[0], pixel[1], pixel[2], 1) * static_cast<float>(pixel[3]);
    });
    fill_holes(half);
    for (glm::vec4& pixel : half.pixels) pixel = pixel.a > 0 ? pixel / pixel.a + 0.5F : pixel;
    for_each_with_parent(size, half, [&](size_t index, const glm::vec4& parent) {
        Channel* pixel = &rgba[4 * index];
        for (int channel = 0; channel < 3 && pixel[3] == 0 && parent.a > 0; ++channel)
            pixel[channel] = static_cast<Channel>(parent[channel]);
    });
}

}  // namespace

void bleed_alpha(Frame& frame) {
    if (!frame.srgb8.rgba.empty()) bleed_channels(frame.srgb8.size, frame.srgb8.rgba);
    if (!frame.srgb16.rgba.empty()) bleed_channels(frame.srgb16.size, frame.srgb16.rgba);
}

}  // namespace plume
