// Post-processing of one pixel: bloom, tone map, sRGB encoding, alpha and dither.
#include "portable.glsl"

uniform bool has_bloom;
uniform bool has_matte;
uniform bool has_plate;
uniform bool is_filmic;
uniform bool is_photographic;
uniform bool is_linear;  // stops after the bloom
uniform bool is_16_bit;
uniform bool is_straight;  // the `AlphaMode`; premultiplied if neither
uniform bool is_straight_srgb;

uniform float bloom;
uniform float remaining_gain;  // of a keyed exposure
uniform float max_level;       // the code value of white: 255 or 65535
uniform float dither;          // peak-to-peak amplitude, as a fraction of white
uniform float dither_phase;    // changes with the frame
uniform sampler2D plate;
uniform vec2 plate_uv_per_pixel;
uniform float plate_left;  // in pixels

float peak_of(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// Keeps 18% grey, deepens the blacks a little, and approaches white gradually.
vec3 tone_curve(vec3 radiance) {
    return radiance * (radiance + 0.09) / (radiance * (radiance + 0.38) + 0.17);
}

// Curving each channel alone turns every bright flame lemon and then white; curving only the brightest channel leaves
// it a flat orange. Film lies between.
vec3 filmic(vec3 radiance) {
    float peak = peak_of(radiance);
    // Crosstalk: highlights spill into the other channels. A flame has next to no blue, and would never pale otherwise.
    vec3 per_channel = tone_curve(radiance + (peak - radiance) * (0.07 * peak / (peak + 6.0)));
    return mix(per_channel, radiance * (peak_of(per_channel) / (peak + 1e-12)), 0.2);
}

// A camera's colour filters overlap, so a bright channel spills into its neighbours in the spectrum: red and blue into
// green, then green into both. Fire thus turns yellow before it pales, and is never pink. Greys and dim colours stay.
vec3 photographic(vec3 radiance) {
    float outer = max(radiance.r, radiance.b);
    radiance.g += max(outer - radiance.g, 0.0) * (0.2 * outer / (outer + 16.0));
    float square = radiance.g * radiance.g;
    radiance += max(radiance.g - radiance, 0.0) * (0.65 * square / (square + 4.0));
    // A toe that keeps 18% grey, as a fraction, and a shoulder that is white in 8 bits from about 12 on.
    vec3 numerator = 1.43 * radiance * (radiance + 0.09);
    vec3 denominator = radiance + 0.2;
    return numerator * inversesqrt(denominator * denominator + numerator * numerator);
}

vec3 srgb_curve(vec3 radiance) {
    if (is_16_bit) return 1.055 * pow(max(radiance, 1e-3), vec3(1.0 / 2.4)) - 0.055;
    // A minimax polynomial in the square root, within 0.09 8-bit levels of the exact curve.
    vec3 root = sqrt(radiance);
    return (1.5179757 * root - 0.0401113) +
           radiance * ((2.031805 * root - 1.402853) + radiance * (0.5173651 * root - 1.6238582));
}

float join_srgb(float radiance, float curve) {
    return choose(radiance < 0.0031308, 12.92 * radiance, curve);
}

vec3 to_srgb(vec3 radiance) {
    vec3 curve = srgb_curve(radiance);
    return vec3(join_srgb(radiance.r, curve.r), join_srgb(radiance.g, curve.g), join_srgb(radiance.b, curve.b));
}

// Straight alpha cannot add light without hiding something, so emission gets the smallest alpha that can carry it.
// That is rounded up before the colour is divided by it, which keeps the faintest glow exact over black.
float quantize_alpha(float coverage, float min_alpha, float tolerance) {
    return max(roundEven(coverage * max_level), ceil(min_alpha * max_level - tolerance)) / max_level;
}

vec3 unpremultiply(vec3 color, float alpha) {
    return choose(alpha > 0.0, min(color * (1.0 / alpha), 1.0), vec3(0.0));
}

// `radiance` is premultiplied (the render on black), and `coverage` is the fraction of the background that it hides.
vec4 encode_with_alpha(vec3 radiance, float coverage, float noise) {
    float peak = peak_of(radiance);
    if (is_straight) {
        float alpha = quantize_alpha(coverage + noise, peak, 0.5 / 12.92);  // less light than that is black in sRGB
        return vec4(to_srgb(unpremultiply(radiance, alpha)) + noise, alpha);
    }
    if (!is_straight_srgb) return vec4(to_srgb(radiance), coverage) + noise;

    // Match the composite over white as well as over black: their difference in the brightest channel is 1 - alpha.
    vec2 on_black_and_white = to_srgb(vec3(peak, min(peak + 1.0 - coverage, 1.0), 0.0)).xy;
    float opacity = choose(coverage > 0.0, 1.0 - (on_black_and_white.y - on_black_and_white.x), 0.0);
    float alpha = quantize_alpha(opacity + noise, on_black_and_white.x + noise, 0.5);
    return vec4(unpremultiply(to_srgb(radiance) + noise, alpha), alpha);
}

// Black beside a plate that is narrower than the frame.
vec3 plate_light(vec2 pixel) {
    vec2 uv = (pixel - vec2(plate_left, 0.0)) * plate_uv_per_pixel;
    vec2 texels = vec2(textureSize(plate, 0));
    float level = max(log2(texels.y * plate_uv_per_pixel.y), 0.0);
    vec2 margin = 0.5 * exp2(ceil(level - 1e-3)) / texels;  // the texture repeats
    return choose(abs(uv.x - 0.5) > 0.5, vec3(0.0), textureLod(plate, clamp(uv, margin, 1.0 - margin), level).rgb);
}

// `texel` has the radiance and the transparency. Returns whole code values, or linear light and coverage.
vec4 finish_pixel(vec2 pixel, vec4 texel, vec3 glow) {
    vec3 radiance = (has_bloom ? mix(texel.rgb, glow, bloom) : texel.rgb) * remaining_gain;
    float coverage = 1.0;
    if (has_matte) coverage = clamp(1.0 - texel.a, 0.0, 1.0);
    vec3 behind = has_plate ? (1.0 - coverage) * plate_light(pixel) : vec3(0.0);
    if (is_linear) return has_plate ? vec4(radiance + behind, 1.0) : vec4(radiance, coverage);

    if (is_filmic) radiance = filmic(radiance);
    if (is_photographic) radiance = photographic(radiance);
    radiance = clamp(radiance, 0.0, 1.0);
    // Roberts's R2 sequence over the pixels.
    float noise = dither * (fract(dot(pixel, vec2(0.7548777, 0.5698403)) + dither_phase) - 0.5);
    if (has_plate) {
        noise *= min(max_level * (coverage + radiance.r + radiance.g + radiance.b), 1.0);  // none on the bare plate
        radiance = min(radiance + behind, 1.0);
    }
    vec4 color = has_matte && !has_plate ? encode_with_alpha(radiance, coverage, noise)
                                         : vec4(to_srgb(radiance) + noise, 1.0);
    return roundEven(clamp(color, 0.0, 1.0) * max_level);
}
