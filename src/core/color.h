#pragma once

#include <cstdint>

#include "core/vectors.h"

namespace plume {

/// Linear light with sRGB primaries. May exceed 1.
struct Color {
    Vec3 rgb{1.0};

    /// From an sRGB code such as 0xffaa00.
    static Color from_srgb(uint32_t code);

    bool operator==(const Color&) const = default;
};

/// Both sides run from 0 to 1.
double srgb_to_linear(double encoded);
/// Clips to 0..1.
double linear_to_srgb(double light);

inline double luminance(const Vec3& rgb) {
    return glm::dot(rgb, Vec3(0.2126, 0.7152, 0.0722));
}

}  // namespace plume
