// Motion blur of the lit world, or its depth of field, by scatter as gather (McGuire et al. 2012). A pixel is blurred
// over its own kernel, among what is not in front of it; then nearer surfaces spread over it by theirs.
// The including shader declares `read_tap` and `kernel_at`, which take a position in pixels.
#include "portable.glsl"

uniform bool defocuses;

// Each tap stands for a part of a kernel. `range` is where that lies, as fractions of the kernel's length or area.
struct Tap {
    vec2 offset;
    vec2 range;
};

float reach_of(vec4 kernel) {
    return defocuses ? kernel.w : 0.5 * length(kernel.xy);
}

float tap_count(float reach) {
    return defocuses ? floor(clamp(4.0 * reach, 8.0, 48.0)) : 2.0 * floor(clamp(0.6 * reach + 1.5, 2.0, 10.0));
}

// `spacing` is 1 / the number of taps. With `focused`, they crowd in the middle, where narrow kernels need them.
Tap tap_of(vec4 kernel, float reach, int index, float spacing, bool focused, float noise) {
    if (defocuses) {  // a spiral that turns by the golden angle
        vec3 places = (float(index) + vec3(0.0, 1.0, 0.5)) * spacing;
        places = choose(focused, places * places, places);
        float angle = 2.3999632 * float(index) + noise * clamp(0.2 * (reach - 8.0), 0.0, 6.2831853);
        return Tap(reach * sqrt(places.z) * vec2(cos(angle), sin(angle)), places.xy);
    }
    // In pairs, either side of the pixel. Noise hides the gaps between them once those are wider than two pixels.
    float jitter = (noise - 0.5) * clamp(reach * spacing - 0.75, 0.0, 1.0);
    vec3 places = (float(index / 2) + vec3(0.0, 1.0, 0.5 + jitter)) * (2.0 * spacing);
    places = choose(focused, places * (0.3 + 0.7 * places), places);
    return Tap(kernel.xy * ((index % 2 == 0 ? 0.5 : -0.5) * places.z), places.xy);
}

// The share of the light of a surface at the tap that falls on this pixel. `reach` is that of `widest`.
float share_of(Tap tap, vec4 kernel, vec4 widest, float reach) {
    float extent = defocuses ? max(kernel.w * kernel.w, 0.25) / (reach * reach)
                             : max(abs(dot(kernel.xy, widest.xy)), 2.0 * reach) / (4.0 * reach * reach);
    return (defocuses ? 1.0 : 0.5) * max(min(tap.range.y, extent) - tap.range.x, 0.0) / extent;
}

// Changes a pixel's radiance and transparency, and its depths as the G-buffer has them. `widest` sums up the kernels
// nearby, as blur_tiles.frag does.
void blur_pixel(vec2 pixel, vec4 own, vec4 widest, inout vec4 radiance, inout vec4 depths) {
    const float layer_tolerance = 0.06;  // depths that differ by less than this fraction are of one surface
    vec2 same_surface = own.z + abs(own.z) * vec2(-layer_tolerance, layer_tolerance);
    float own_mean = mix(depths.y, depths.x, depths.z);
    // Interleaved gradient noise (Jimenez 2014).
    float noise = fract(52.982918 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));

    float weight = 1e-3;
    vec4 color = weight * radiance;
    float mean = weight * own_mean;
    float reach = reach_of(own);
    float spacing = 1.0 / tap_count(reach);
    float taps = choose(reach > 0.5, tap_count(reach), 0.0);
    for (int index = 0; any_lane(float(index) < taps); ++index) {
        float depth;
        vec4 light;
        read_tap(pixel + tap_of(own, reach, index, spacing, false, noise).offset, depth, light);
        bool counts = float(index) < taps && depth >= same_surface.x;
        bool is_behind = counts && depth > same_surface.y;
        float share = choose(counts, 1.0, 0.0);
        weight += share;
        color += share * light;
        mean += share * choose(is_behind, depth, own_mean);
        depths.y = choose(is_behind, max(depths.y, depth), depths.y);
    }

    float cover = 0.0;
    vec4 front_color = vec4(0.0);
    float front_depth = 0.0;
    taps = 0.0;
    if (any_lane(widest.z < same_surface.x)) {
        reach = reach_of(widest);
        spacing = 1.0 / tap_count(reach);
        taps = choose(reach > 0.5 && widest.z < same_surface.x, tap_count(reach), 0.0);
    }
    for (int index = 0; any_lane(float(index) < taps); ++index) {
        Tap tap = tap_of(widest, reach, index, spacing, true, noise);
        bool is_in_front = float(index) < taps && kernel_at(pixel + tap.offset).z < same_surface.x;
        if (!any_lane(is_in_front)) continue;
        float depth;
        vec4 light;
        read_tap(pixel + tap.offset, depth, light);
        vec4 kernel = kernel_at(pixel + tap.offset);
        float share = choose(is_in_front, share_of(tap, kernel, widest, reach), 0.0);
        cover += share;
        front_color += share * light;
        front_depth += share * kernel.z;
        depths.x = choose(share > 0.0, min(depths.x, kernel.z), depths.x);
    }

    float front_weight = 1.0 / max(cover, 1.0);
    float back_weight = max(1.0 - cover, 0.0) / weight;
    radiance = color * back_weight + front_color * front_weight;
    mean = mean * back_weight + front_depth * front_weight;
    depths.z = clamp((depths.y - mean) / max(depths.y - depths.x, 1e-20), 0.0, 1.0);
}
