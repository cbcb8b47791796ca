// Packs a sample of a solid into a few 32-bit words. In software GL, more render targets cost far more than packing.

// Nine bits for each channel, with a shared exponent (as GL_RGB9_E5, but from 2^-19 to 2^12).
uint pack_color(vec3 color) {
    color = clamp(color, 0.0, 4000.0);
    float peak = max(max(color.r, color.g), max(color.b, exp2(-20.0))) * 1.002;  // headroom for rounding up
    int exponent = (floatBitsToInt(peak) >> 23) - 107;
    ivec3 components = ivec3(color * intBitsToFloat((155 - exponent) << 23) + 0.5);
    return uint(components.r | components.g << 9 | components.b << 18 | exponent << 27);
}

// A holdout takes the words that `pack_color` never gives, with small components and an exponent of 1. They hold its
// transparency, and the part of that which a catcher loses in the full shadow of smoke.
uint pack_holdout(vec2 transparency) {
    uvec2 levels = uvec2(255.0 * transparency + 0.5);
    return 1u << 27 | levels.y << 9 | levels.x;
}

bool is_holdout(uint word) {
#ifdef MATTE
    return (word & 0xfffe0100u) == 1u << 27;
#else
    return false;
#endif
}

vec2 unpack_holdout(uint word) {
    return vec2(uvec2(word, word >> 9) & 255u) / 255.0;
}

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
