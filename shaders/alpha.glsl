// Encodes a pixel of a transparent frame. `radiance` is premultiplied (the render on black), and `coverage` is the
// fraction of the background that it hides. The including shader must declare `to_srgb`.

uniform float max_level;  // the code value of white: 255 or 65535

// Straight alpha cannot add light without hiding something, so emission gets the smallest alpha that can carry it.
// That is rounded up before the colour is divided by it, which keeps the faintest glow exact over black.
float quantize_alpha(float coverage, float min_alpha, float tolerance) {
    return max(round(coverage * max_level), ceil(min_alpha * max_level - tolerance)) / max_level;
}

vec3 unpremultiply(vec3 color, float alpha) {
    return alpha > 0.0 ? min(color / alpha, 1.0) : vec3(0.0);
}

vec4 encode_with_alpha(vec3 radiance, float coverage, float noise) {
    float peak = max(radiance.r, max(radiance.g, radiance.b));
#ifdef STRAIGHT
    float alpha = quantize_alpha(coverage + noise, peak, 0.5 / 12.92);  // less light than that is black in sRGB
    return vec4(to_srgb(unpremultiply(radiance, alpha)) + noise, alpha);
#else
#ifdef STRAIGHT_SRGB
    // Match the composite over white as well as over black: their difference in the brightest channel is 1 - alpha.
    vec2 on_black_and_white = to_srgb(vec3(peak, min(peak + 1.0 - coverage, 1.0), 0.0)).xy;
    float opacity = coverage > 0.0 ? 1.0 - (on_black_and_white.y - on_black_and_white.x) : 0.0;
    float alpha = quantize_alpha(opacity + noise, on_black_and_white.x + noise, 0.5);
    return vec4(unpremultiply(to_srgb(radiance) + noise, alpha), alpha);
#else
    return vec4(to_srgb(radiance), coverage) + noise;
#endif
#endif
}
