// Motion blur of the lit world, or with DEFOCUS its depth of field, by scatter as gather (McGuire et al. 2012). A pixel
// is blurred over its own kernel, among what is not in front of it; then nearer surfaces spread over it by theirs.

uniform sampler2D radiance;  // and the transparency
uniform sampler2D depths;    // as in the G-buffer
uniform sampler2D glass;
uniform sampler2D kernels;   // from blur_kernel.frag
uniform sampler2D tiles;     // from blur_tiles.frag
uniform int tile_side;

// As in resolve.frag.
layout(location = 0) out vec4 blurred_radiance;
layout(location = 4) out vec4 blurred_depths;
layout(location = 5) out vec4 same_glass;

// Depths that differ by less than this fraction are of one surface.
const float layer_tolerance = 0.06;

// Each tap stands for a part of a kernel. `range` is where that lies, as fractions of the kernel's length or area.
struct Tap {
    vec2 offset;
    vec2 range;
};

#ifdef DEFOCUS
float reach_of(vec4 kernel) {
    return kernel.w;
}

int tap_count(float reach) {
    return int(clamp(4.0 * reach, 8.0, 48.0));
}

// A spiral that turns by the golden angle. With `focused`, the taps crowd in the middle, where narrow kernels need them.
Tap tap_of(vec4 kernel, int index, int taps, bool focused, float noise) {
    vec3 places = (float(index) + vec3(0.0, 1.0, 0.5)) / float(taps);
    if (focused) places *= places;
    float angle = 2.3999632 * float(index) + noise * clamp(0.2 * (kernel.w - 8.0), 0.0, 6.2831853);
    return Tap(kernel.w * sqrt(places.z) * vec2(cos(angle), sin(angle)), places.xy);
}

// The share of the light of a surface at the tap that falls on this pixel.
float share_of(Tap tap, vec4 kernel, vec4 widest) {
    float area = max(kernel.w * kernel.w, 0.25) / (widest.w * widest.w);
    return max(min(tap.range.y, area) - tap.range.x, 0.0) / area;
}
#else
float reach_of(vec4 kernel) {
    return 0.5 * length(kernel.xy);
}

int tap_count(float reach) {
    return 2 * int(clamp(0.6 * reach + 1.5, 2.0, 10.0));
}

// In pairs, either side of the pixel. Noise hides the gaps between them once those are wider than two pixels.
Tap tap_of(vec4 kernel, int index, int taps, bool focused, float noise) {
    float jitter = (noise - 0.5) * clamp(reach_of(kernel) / float(taps) - 0.75, 0.0, 1.0);
    vec3 places = (float(index / 2) + vec3(0.0, 1.0, 0.5 + jitter)) * (2.0 / float(taps));
    if (focused) places *= 0.3 + 0.7 * places;
    return Tap(kernel.xy * ((index & 1) == 0 ? 0.5 : -0.5) * places.z, places.xy);
}

float share_of(Tap tap, vec4 kernel, vec4 widest) {
    float extent = max(abs(dot(kernel.xy, widest.xy)), length(widest.xy)) / dot(widest.xy, widest.xy);
    return 0.5 * max(min(tap.range.y, extent) - tap.range.x, 0.0) / extent;
}
#endif

ivec2 texel_at(vec2 offset) {
    return clamp(ivec2(gl_FragCoord.xy + offset), ivec2(0), textureSize(kernels, 0) - 1);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(kernels, pixel, 0);
    vec4 widest = texelFetch(tiles, pixel / tile_side, 0);
    vec4 layers = texelFetch(depths, pixel, 0);
    float own_mean = mix(layers.y, layers.x, layers.z);
    vec2 same_surface = own.z + abs(own.z) * vec2(-layer_tolerance, layer_tolerance);
    // Interleaved gradient noise (Jimenez 2014).
    float noise = fract(52.982918 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));

    float weight = 1e-3;
    vec4 color = weight * texelFetch(radiance, pixel, 0);
    float mean = weight * own_mean;
    int taps = reach_of(own) > 0.5 ? tap_count(reach_of(own)) : 0;
    for (int tap = 0; tap < taps; ++tap) {
        ivec2 texel = texel_at(tap_of(own, tap, taps, false, noise).offset);
        float depth = texelFetch(kernels, texel, 0).z;
        if (depth < same_surface.x) continue;
        weight += 1.0;
        color += texelFetch(radiance, texel, 0);
        mean += depth > same_surface.y ? depth : own_mean;
        if (depth > same_surface.y) layers.y = max(layers.y, depth);
    }

    float cover = 0.0;
    vec4 front_color = vec4(0.0);
    float front_depth = 0.0;
    taps = reach_of(widest) > 0.5 && widest.z < same_surface.x ? tap_count(reach_of(widest)) : 0;
    for (int index = 0; index < taps; ++index) {
        Tap tap = tap_of(widest, index, taps, true, noise);
        vec4 kernel = texelFetch(kernels, texel_at(tap.offset), 0);
        float share = kernel.z < same_surface.x ? share_of(tap, kernel, widest) : 0.0;
        if (share == 0.0) continue;
        cover += share;
        front_color += share * texelFetch(radiance, texel_at(tap.offset), 0);
        front_depth += share * kernel.z;
        layers.x = min(layers.x, kernel.z);
    }

    float front_weight = 1.0 / max(cover, 1.0);
    float back_weight = max(1.0 - cover, 0.0) / weight;
    blurred_radiance = color * back_weight + front_color * front_weight;
    mean = mean * back_weight + front_depth * front_weight;
    blurred_depths = vec4(layers.xy, clamp((layers.y - mean) / max(layers.y - layers.x, 1e-20), 0.0, 1.0), layers.w);
    same_glass = texelFetch(glass, pixel, 0);
}
