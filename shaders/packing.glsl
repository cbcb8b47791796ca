// Packs a sample of a solid into a few 32-bit words. In software GL, more render targets cost far more than packing.

// Nine bits for each channel, with a shared exponent (as GL_RGB9_E5, but from 2^-19 to 2^12).
uint pack_color(vec3 color) {
    color = clamp(color, 0.0, 4000.0);
    float peak = max(max(color.r, color.g), max(color.b, exp2(-20.0))) * 1.002;  // headroom for rounding up
    int exponent = (floatBitsToInt(peak) >> 23) - 107;
    ivec3 components = ivec3(color * intBitsToFloat((155 - exponent) << 23) + 0.5);
    return uint(components.r | components.g << 9 | components.b << 18 | exponent << 27);
}

// A black that `pack_color` never gives. It marks a holdout.
const uint holdout_color = 1u << 27;

vec3 unpack_color(uint word) {
    ivec3 components = ivec3(word, word >> 9, word >> 18) & 511;
    return vec3(components) * intBitsToFloat((99 + int(word >> 27)) << 23);
}

// Nine bits for each component of the normal, and five for a `depth_slope` from 0 to 1, as a power of two.
uint pack_normal(vec3 normal, float depth_slope) {
    ivec3 components = ivec3(clamp(normal, -1.0, 1.0) * 255.0 + 255.5);
    int exponent = clamp((floatBitsToInt(depth_slope * 1.414) >> 23) - 96, 0, 31);
    return uint(components.x | components.y << 9 | components.z << 18 | exponent << 27);
}

vec4 unpack_normal(uint word) {
    ivec3 components = ivec3(word, word >> 9, word >> 18) & 511;
    return vec4(vec3(components - 255) / 255.0, intBitsToFloat((96 + int(word >> 27)) << 23));
}
