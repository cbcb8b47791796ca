#pragma once

#include <cstdint>

#include "core/math/vectors.h"

namespace plume {

/// Linear RGB with sRGB primaries. Channels may exceed 1.
struct Color {
    Vec3 rgb{1.0};

    /// From an 8-bit sRGB hex code such as 0xffaa00.
    static Color from_srgb(uint32_t hex);

    bool operator==(const Color&) const = default;
};

/// The sRGB transfer function, decoding. Input and output run from 0 to 1.
double srgb_to_linear(double encoded);
/// The sRGB transfer function, encoding. Clamps to 0..1.
double linear_to_srgb(double linear);

/// Of linear RGB, with the Rec. 709 weights.
inline double luminance(const Vec3& rgb) {
    return glm::dot(rgb, Vec3(0.2126, 0.7152, 0.0722));
}

}  // namespace plume
