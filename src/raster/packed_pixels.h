/// The compact formats of the G-buffer in main memory. half_float-inl.h converts whole vectors of them in the same way.

#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/math/vectors.h"

namespace plume {

/// Nine bits for each of red, green and blue, and an exponent that they share: OpenGL's RGB9_E5.
struct Rgb9e5 {
    static constexpr float max_value = 32767;
    /// Of the least exponent, as a float stores it.
    static constexpr uint32_t least_exponent = 111;

    uint32_t bits;

    static Rgb9e5 pack(const glm::vec3& color) {
        const glm::vec3 limited = glm::clamp(color, 0.F, max_value);
        // A little more than the largest, so that rounding cannot carry into a tenth bit.
        const float largest = std::max({limited.r, limited.g, limited.b, 0x1p-16F}) * (1 + 0x1p-9F);
        const uint32_t exponent = std::bit_cast<uint32_t>(largest) >> 23;
        const glm::uvec3 levels(limited * std::bit_cast<float>((2 * 127 + 8 - exponent) << 23) + 0.5F);
        return {levels.r | levels.g << 9 | levels.b << 18 | (exponent - least_exponent) << 27};
    }
    glm::vec3 unpack() const {
        return glm::vec3(bits & 511, bits >> 9 & 511, bits >> 18 & 511) *
               std::bit_cast<float>(((bits >> 27) + least_exponent - 8) << 23);
    }
};

/// Ten bits for each of three components from -1 to 1.
struct PackedNormal {
    static constexpr float one = 511;

    uint32_t bits;

    static PackedNormal pack(const glm::vec3& normal) {
        const glm::uvec3 levels(glm::clamp(normal, -1.F, 1.F) * one + (one + 0.5F));
        return {levels.x | levels.y << 10 | levels.z << 20};
    }
    glm::vec3 unpack() const { return (glm::vec3(bits & 1023, bits >> 10 & 1023, bits >> 20) - one) * (1 / one); }
};

/// A pixel's nearest and furthest solid depths, and the fraction of it that the nearest covers.
struct PackedDepths {
    static constexpr int fraction_bits = 11;
    static constexpr uint32_t fraction_mask = (1U << fraction_bits) - 1;
    static constexpr float whole = 1 << (fraction_bits - 1);

    float nearest;
    /// The distance to the furthest as a float with no sign and a short mantissa, rounded up; and the fraction.
    uint32_t span_and_fraction;

    static PackedDepths pack(const glm::vec3& depths) {
        const auto span = std::bit_cast<uint32_t>(std::max(depths.y - depths.x, 0.F));
        return {depths.x, (((span << 1) + fraction_mask) & ~fraction_mask) |
                              static_cast<uint32_t>(std::lrint(std::clamp(depths.z, 0.F, 1.F) * whole))};
    }
    glm::vec3 unpack() const {
        return {nearest, nearest + std::bit_cast<float>((span_and_fraction & ~fraction_mask) >> 1),
                static_cast<float>(span_and_fraction & fraction_mask) / whole};
    }
};

}  // namespace plume
