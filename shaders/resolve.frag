// Resolves the samples of solid.frag and glass.frag into the G-buffer, whose channels are the outputs below.

#include "camera.glsl"
#include "packing.glsl"

#ifdef MULTISAMPLE
#define Samples sampler2DMS
#define PackedSamples usampler2DMS
const int stored_samples = MSAA_SAMPLES;
#else
#define Samples sampler2D
#define PackedSamples usampler2D
const int stored_samples = 1;
#endif

uniform sampler2D sky;
uniform sampler2D static_light_sum;
uniform sampler2D sun_light_sum;
uniform sampler2D albedo_sum;
uniform sampler2D normal_sum;
uniform sampler2D depth_sum;
uniform PackedSamples solid_samples;
uniform PackedSamples sun_light_samples;
uniform Samples all_glass_light_samples;
uniform Samples all_glass_opacity_samples;
uniform Samples front_glass_light_samples;
uniform Samples front_glass_opacity_samples;
uniform float sample_count;

// Radiance without firelight or smoke shadows. With a matte, alpha is the world's transparency.
layout(location = 0) out vec4 static_light;
// The sun's part of it, which smoke may shadow. Alpha is the share of the transparency that a catcher then loses.
layout(location = 1) out vec4 sun_light;
layout(location = 2) out vec4 albedo;     // reflectance for firelight, times the hearth's shadow and the haze
layout(location = 3) out vec4 normal;
// The nearest and furthest solid depth in the pixel, the fraction that the nearest covers, and the nearest glass depth.
layout(location = 4) out vec4 depths;
// The radiance of the nearest glass, and its transmittance.
layout(location = 5) out vec4 glass;

#define fetch(samples, index) texelFetch(samples, ivec2(gl_FragCoord.xy), index)

vec4 sum_and_max(Samples samples) {
    vec4 sum = fetch(samples, 0);
    for (int index = 1; index < stored_samples; ++index) {
        vec4 next = fetch(samples, index);
        sum = vec4(sum.rgb + next.rgb, max(sum.a, next.a));
    }
    return sum;
}

// Sums over the samples that hit a solid.
struct SolidSums {
    vec3 static_light, sun_light, albedo, normal;
    float count;
    vec2 holdouts;  // as for `pack_holdout`
    float depth, nearest, furthest;
};

SolidSums sum_solid_samples() {
#ifdef ACCUMULATE
    vec4 depth = fetch(depth_sum, 0);
    vec4 normal_data = fetch(normal_sum, 0);
    return SolidSums(fetch(static_light_sum, 0).rgb, fetch(sun_light_sum, 0).rgb, fetch(albedo_sum, 0).rgb,
                     normal_data.xyz, depth.y, vec2(mod(depth.z, 4096.0), floor(depth.z / 4096.0)) / 255.0, depth.x,
                     -normal_data.a, depth.a);
#else
    SolidSums sum = SolidSums(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0.0, vec2(0.0), 0.0, SKY_DEPTH, -SKY_DEPTH);
    int last = 0;
    vec3 last_static_light = vec3(0.0);
    for (int index = 0; index < stored_samples; ++index) {
        uvec4 words = fetch(solid_samples, index);
        if (words.x != 0u) {
            // MSAA shades once per triangle, so its samples share a depth. The depth slope gives their true spread.
            float depth = uintBitsToFloat(words.x);
            vec4 normal_data = unpack_normal(words.w);
            float half_range = 0.3 * normal_data.w * abs(depth);
            last = index;
            last_static_light = is_holdout(words.y) ? vec3(0.0) : unpack_color(words.y);
            vec2 holdout = is_holdout(words.y) ? unpack_holdout(words.y) : vec2(0.0);
            sum = SolidSums(sum.static_light + last_static_light, vec3(0.0), sum.albedo + unpack_color(words.z),
                            sum.normal + normal_data.xyz, sum.count + 1.0,
                            sum.holdouts + holdout, sum.depth + depth,
                            min(sum.nearest, depth - half_range), max(sum.furthest, depth + half_range));
        }
    }
    // One sample's ratio of sunlight stands for all, which saves the other fetches.
    sum.sun_light =
        sum.static_light * min(unpack_color(fetch(sun_light_samples, last).x) / (last_static_light + 1e-20), 1.0);
    return sum;
#endif
}

void main() {
    SolidSums solids = sum_solid_samples();
    float weight = 1.0 / max(solids.count, sample_count);  // coplanar surfaces are both counted
    float sky_fraction = max(sample_count - solids.count, 0.0) * weight;
    float furthest = sky_fraction > 0.0 ? SKY_DEPTH : solids.furthest;
    float mean = solids.depth * weight + sky_fraction * SKY_DEPTH;
    float near_fraction = clamp((furthest - mean) / max(furthest - solids.nearest, 1e-20), 0.0, 1.0);
    vec3 glass_light = vec3(0.0);
    float transmittance = 1.0;
    float glass_depth = SKY_DEPTH;
#ifdef GLASS
    vec4 front_opacity = sum_and_max(front_glass_opacity_samples);
    glass_light = sum_and_max(all_glass_light_samples).rgb / sample_count;
    transmittance = exp(-sum_and_max(all_glass_opacity_samples).y / sample_count);
    glass_depth = -front_opacity.a;
    glass =
        vec4(sum_and_max(front_glass_light_samples).rgb / sample_count, max(1.0 - front_opacity.x / sample_count, 0.0));
#endif
#ifdef MATTE
    static_light = vec4(solids.static_light * weight * transmittance + glass_light,
                        (sky_fraction + solids.holdouts.x * weight) * transmittance);
#else
    vec3 sky_color = texelFetch(sky, ivec2(gl_FragCoord.xy), 0).rgb;
    static_light = vec4((solids.static_light * weight + sky_color * sky_fraction) * transmittance + glass_light, 0.0);
#endif
#ifdef SMOKE
    sun_light = vec4(solids.sun_light * weight * transmittance,
                     solids.holdouts.y * weight / (sky_fraction + solids.holdouts.x * weight + 1e-9));
#endif
#ifdef FIRE
    albedo = vec4(solids.albedo * weight * transmittance, 0.0);
    normal = vec4(normalize(solids.normal + 1e-9), 0.0);
#endif
    // Biased outwards by a few ulps, so that a particle which lies exactly on a surface is visible.
    depths = vec4(vec2(solids.nearest, furthest) * 1.000003, near_fraction, glass_depth);
}
