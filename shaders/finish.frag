// From light to pixels: bloom, exposure, tone map, sRGB and dither.

uniform sampler2D frame;
uniform sampler2D glow;
uniform vec2 pixel_size;
uniform float bloom;
uniform float gain;
uniform float dither;        // its width, as a share of white
uniform float dither_phase;  // changes with the frame

out vec4 color;

// Keeps 18% grey, deepens the blacks a little, and approaches white without reaching it.
vec3 shoulder(vec3 light) {
    return light * (light + 0.09) / (light * (light + 0.38) + 0.17);
}

// Curving each channel alone turns every bright flame lemon and then white; curving only the brightest channel leaves
// it a flat orange. Film lies between.
vec3 filmic(vec3 light) {
    float peak = max(light.r, max(light.g, light.b));
    // Highlights spill into the other channels. A flame has next to no blue, and would never pale without that.
    vec3 apart = shoulder(light + (peak - light) * (0.07 * peak / (peak + 6.0)));
    return mix(apart, light * (max(apart.r, max(apart.g, apart.b)) / (peak + 1e-12)), 0.2);
}

// A polynomial in the fourth root, within 0.03 levels of the standard's power.
vec3 to_srgb(vec3 light) {
    vec3 root = sqrt(sqrt(light));
    vec3 curve = -0.0652287 + root * (0.2005067 + root * (1.1120477 + root * (-0.3248279 + root * 0.0775569)));
    return mix(curve, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

// Interleaved gradient noise (Jimenez 2014), from -0.5 to 0.5.
float dither_noise() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))) + dither_phase) - 0.5;
}

void main() {
    vec3 light = texelFetch(frame, ivec2(gl_FragCoord.xy), 0).rgb;
#ifdef BLOOM
    light = mix(light, texture(glow, gl_FragCoord.xy * pixel_size).rgb, bloom);
#endif
    light *= gain;
#ifdef FILMIC
    light = filmic(min(light, 1e6));
#endif
    color = vec4(to_srgb(clamp(light, 0.0, 1.0)) + dither * dither_noise(), 1.0);
}
