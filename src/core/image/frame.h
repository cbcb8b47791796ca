#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/image/image.h"
#include "core/scratch_array.h"

namespace plume {

/// How a transparent frame's colour relates to its alpha. Composited over black, each gives the render on black.
enum class AlphaMode {
    straight,       ///< For blending in linear light. Additive light gets the smallest alpha that can carry it.
    straight_srgb,  ///< The same, for programs that blend sRGB-encoded values directly.
    premultiplied,  ///< The colour is the render on black, and additive light has no alpha.
};
inline constexpr std::array<std::string_view, 3> alpha_mode_names{"straight", "straight-srgb", "premultiplied"};

/// An `Image` with 16 bits per channel.
struct Image16 {
    Size size;
    std::vector<uint16_t> rgba;
};

/// An extra channel of an EXR frame, such as "Z" or "emission.R", with a value for each pixel.
struct FrameChannel {
    std::string name;
    ScratchArray<float> values;
    bool needs_32_bits = false;
};

/// One output frame, in each pixel format that was requested. The other images are empty.
struct Frame {
    Image srgb8;
    Image16 srgb16;
    LinearImage linear;  ///< HDR: after exposure and bloom, before tone mapping.
    std::vector<FrameChannel> passes;
};

/// Which images of a `Frame` are filled.
struct PixelFormats {
    bool srgb8 = false;
    bool srgb16 = false;
    bool linear = false;

    PixelFormats operator|(PixelFormats other) const {
        return {srgb8 || other.srgb8, srgb16 || other.srgb16, linear || other.linear};
    }
};

}  // namespace plume
