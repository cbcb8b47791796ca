#pragma once

#include <array>
#include <string_view>

#include "core/image.h"

namespace plume {

/// How a transparent frame's colour relates to its alpha. Composited over black, each gives the render on black.
enum class Alpha {
    straight,  ///< For blending in linear light. Additive light gets the smallest alpha that can carry it.
    straight_srgb,  ///< The same, for programs that blend sRGB-encoded values directly.
    premultiplied,  ///< The colour is the render on black, and additive light has no alpha.
};
inline constexpr std::array<std::string_view, 3> alpha_names{"straight", "straight-srgb", "premultiplied"};

/// An `Image` with 16 bits per channel.
struct DeepImage {
    Size size;
    std::vector<uint16_t> rgba;
};

/// One output frame, in each pixel format that was requested. The other images are empty.
struct Frame {
    Image bytes;
    DeepImage words;
    LinearImage light;  ///< HDR: after exposure and bloom, before tone mapping.
};

/// Which images of a `Frame` are filled.
struct FrameForms {
    bool bytes = false;
    bool words = false;
    bool light = false;

    FrameForms operator|(FrameForms other) const {
        return {bytes || other.bytes, words || other.words, light || other.light};
    }
};

}  // namespace plume
