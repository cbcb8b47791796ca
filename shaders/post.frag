// Post-processing: bloom, tone map, sRGB encoding, alpha and dither. With LINEAR_OUTPUT it stops after the bloom.

uniform sampler2D frame;         // its alpha is the splats' transmittance
uniform sampler2D static_light;  // from resolve.frag; its alpha is the world's transparency
uniform sampler2D bloom_texture;
uniform vec2 bloom_uv_per_pixel;
uniform float bloom;
uniform float remaining_gain;  // of a keyed exposure
uniform sampler2D plate;
uniform vec2 plate_uv_per_pixel;
uniform float plate_left;      // in pixels
uniform float dither;        // peak-to-peak amplitude, as a fraction of white
uniform float dither_phase;  // changes with the frame

out vec4 color;

// Keeps 18% grey, deepens the blacks a little, and approaches white gradually.
vec3 tone_curve(vec3 radiance) {
    return radiance * (radiance + 0.09) / (radiance * (radiance + 0.38) + 0.17);
}

// Curving each channel alone turns every bright flame lemon and then white; curving only the brightest channel leaves
// it a flat orange. Film lies between.
vec3 filmic(vec3 radiance) {
    float peak = max(radiance.r, max(radiance.g, radiance.b));
    // Crosstalk: highlights spill into the other channels. A flame has next to no blue, and would never pale otherwise.
    vec3 per_channel = tone_curve(radiance + (peak - radiance) * (0.07 * peak / (peak + 6.0)));
    return mix(per_channel, radiance * (max(per_channel.r, max(per_channel.g, per_channel.b)) / (peak + 1e-12)), 0.2);
}

// A camera's colour filters overlap, so a bright channel spills into its neighbours in the spectrum: red and blue into
// green, then green into both. Fire thus turns yellow before it pales, and is never pink. Greys and dim colours stay.
vec3 photographic(vec3 radiance) {
    float outer = max(radiance.r, radiance.b);
    radiance.g += max(outer - radiance.g, 0.0) * (0.2 * outer / (outer + 16.0));
    float square = radiance.g * radiance.g;
    radiance += max(radiance.g - radiance, 0.0) * (0.65 * square / (square + 4.0));
    // A toe that keeps 18% grey, and a shoulder that is white in 8 bits from about 12 on.
    vec3 toe = 1.43 * radiance * (radiance + 0.09) / (radiance + 0.2);
    return toe * inversesqrt(1.0 + toe * toe);
}

#ifdef EXACT_SRGB
vec3 to_srgb(vec3 radiance) {
    return mix(1.055 * pow(radiance, vec3(1.0 / 2.4)) - 0.055, 12.92 * radiance, lessThan(radiance, vec3(0.0031308)));
}
#else
// A minimax polynomial in the square root, within 0.09 8-bit levels of the exact curve; pow is slow in software GL.
vec3 to_srgb(vec3 radiance) {
    vec3 root = sqrt(radiance);
    vec3 curve = (1.5179757 * root - 0.0401113) +
                 radiance * ((2.031805 * root - 1.402853) + radiance * (0.5173651 * root - 1.6238582));
    return mix(curve, 12.92 * radiance, lessThan(radiance, vec3(0.0031308)));
}
#endif

#include "alpha.glsl"

// Roberts's R2 sequence over the pixels, from 0 to 1.
float dither_noise() {
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)) + dither_phase);
}

// Black beside a plate that is narrower than the frame.
vec3 plate_light() {
    vec2 uv = (gl_FragCoord.xy - vec2(plate_left, 0.0)) * plate_uv_per_pixel;
    vec2 texels = vec2(textureSize(plate, 0));
    float level = max(log2(texels.y * plate_uv_per_pixel.y), 0.0);
    vec2 margin = 0.5 * exp2(ceil(level - 1e-3)) / texels;  // the texture repeats
    return abs(uv.x - 0.5) > 0.5 ? vec3(0.0) : textureLod(plate, clamp(uv, margin, 1.0 - margin), level).rgb;
}

void main() {
    vec4 texel = texelFetch(frame, ivec2(gl_FragCoord.xy), 0);
    vec3 radiance = texel.rgb;
#ifdef MATTE_WORLD
    texel.a *= texelFetch(static_light, ivec2(gl_FragCoord.xy), 0).a;
#endif
#ifdef MATTE
    float coverage = clamp(1.0 - texel.a, 0.0, 1.0);
#else
    const float coverage = 1.0;
#endif
#ifdef BLOOM
    radiance = mix(radiance, texture(bloom_texture, gl_FragCoord.xy * bloom_uv_per_pixel).rgb, bloom);
#endif
    radiance *= remaining_gain;

#if defined(LINEAR_OUTPUT) && defined(PLATE)
    color = vec4(radiance + (1.0 - coverage) * plate_light(), 1.0);
#elif defined(LINEAR_OUTPUT)
    color = vec4(radiance, coverage);
#else
#ifdef FILMIC
    radiance = filmic(radiance);
#endif
#ifdef PHOTOGRAPHIC
    radiance = photographic(radiance);
#endif
    radiance = clamp(radiance, 0.0, 1.0);
    float noise = dither * (dither_noise() - 0.5);
#ifdef PLATE
    // The bare plate gets no dither.
    noise *= min(max_level * (coverage + radiance.r + radiance.g + radiance.b), 1.0);
    color = vec4(to_srgb(min(radiance + (1.0 - coverage) * plate_light(), 1.0)) + noise, 1.0);
#elif defined(MATTE)
    color = encode_with_alpha(radiance, coverage, noise);
#else
    color = vec4(to_srgb(radiance) + noise, 1.0);
#endif
    // GL may convert to either of the two nearest levels, unless the value is one already.
    color = roundEven(clamp(color, 0.0, 1.0) * max_level) / max_level;
#endif
}
