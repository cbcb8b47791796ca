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

#ifdef DEFOCUS
float reach_of(vec4 kernel) {
    return kernel.w;
}
int tap_count(float reach) {
    return int(clamp(3.0 * reach, 6.0, 40.0));
}
// A spiral that turns by the golden angle.
vec2 tap_offset(vec4 kernel, int tap, int taps, float jitter) {
    float angle = 2.3999632 * float(tap) + 6.2831853 * jitter;
    return kernel.w * sqrt((float(tap) + 0.5) / float(taps)) * vec2(cos(angle), sin(angle));
}
// The share of a tap's light that falls on this pixel, over the share that it would have with the widest kernel.
float spread(vec4 kernel, vec4 widest, vec2 offset) {
    float ratio = widest.w / max(kernel.w, 0.5);
    return length(offset) <= kernel.w ? ratio * ratio : 0.0;
}
#else
float reach_of(vec4 kernel) {
    return 0.5 * length(kernel.xy);
}
int tap_count(float reach) {
    return int(clamp(reach + 2.0, 3.0, 16.0));
}
vec2 tap_offset(vec4 kernel, int tap, int taps, float jitter) {
    return kernel.xy * ((float(tap) + jitter) / float(taps) - 0.5);
}
float spread(vec4 kernel, vec4 widest, vec2 offset) {
    float reach = 0.5 * abs(dot(kernel.xy, normalize(widest.xy)));
    return length(offset) <= reach ? reach_of(widest) / max(reach, 0.5) : 0.0;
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
    float jitter = fract(52.982918 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));

    float weight = 1e-3;
    vec4 color = weight * texelFetch(radiance, pixel, 0);
    float mean = weight * own_mean;
    int taps = reach_of(own) > 0.5 ? tap_count(reach_of(own)) : 0;
    for (int tap = 0; tap < taps; ++tap) {
        ivec2 texel = texel_at(tap_offset(own, tap, taps, jitter));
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
    for (int tap = 0; tap < taps; ++tap) {
        vec2 offset = tap_offset(widest, tap, taps, jitter);
        vec4 kernel = texelFetch(kernels, texel_at(offset), 0);
        float share = kernel.z < same_surface.x ? spread(kernel, widest, offset) / float(taps) : 0.0;
        if (share == 0.0) continue;
        cover += share;
        front_color += share * texelFetch(radiance, texel_at(offset), 0);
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
