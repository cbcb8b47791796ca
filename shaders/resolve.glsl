// Resolves the samples of a pixel into the G-buffer.
#include "sky.glsl"

uniform bool has_matte;
uniform bool has_glass;

// Sums over the samples that hit a solid.
struct SolidSums {
    vec3 static_light;
    vec3 sun_light;
    vec3 albedo;
    vec3 normal;
    vec2 transparency;
    float count;
    float depth;
    float nearest;
    float furthest;
};

// Sums over the samples, of every layer of glass and of the nearest layer alone.
struct GlassSums {
    vec4 all_layers;   // radiance and optical depth
    vec4 front_layer;  // radiance and opacity
    float nearest;
};

struct GBufferPixel {
    // Radiance without firelight or smoke shadows. With a matte, alpha is the world's transparency.
    vec4 static_light;
    // The sun's part of it, which smoke may shadow. Alpha is the share of the transparency that a catcher then loses.
    vec4 sun_light;
    vec3 albedo;  // reflectance for firelight, times the hearth's shadow and the haze
    vec3 normal;
    // The nearest and furthest solid depth, the fraction that the nearest covers, and the nearest glass depth.
    vec4 depths;
    vec4 glass;  // the radiance of the nearest glass, and its transmittance
};

GBufferPixel resolve(vec2 pixel, SolidSums solids, GlassSums panes, float samples) {
    float weight = 1.0 / max(solids.count, samples);  // coplanar surfaces may both be counted
    float sky_fraction = max(samples - solids.count, 0.0) * weight;
    float furthest = choose(sky_fraction > 0.0, SKY_DEPTH, solids.furthest);
    float mean = solids.depth * weight + sky_fraction * SKY_DEPTH;
    float near_fraction = clamp((furthest - mean) / max(furthest - solids.nearest, 1e-20), 0.0, 1.0);

    vec3 light = solids.static_light * weight;
    float transparency = 0.0;
    float shadow_share = 0.0;
    if (has_matte) {
        transparency = sky_fraction + solids.transparency.x * weight;
        shadow_share = solids.transparency.y * weight / (transparency + 1e-9);
    } else if (any_lane(sky_fraction > 0.0)) {
        light += sky_radiance(pixel) * sky_fraction;
    }

    vec4 glass = vec4(0.0, 0.0, 0.0, 1.0);
    if (has_glass) {
        float share = 1.0 / samples;
        float transmittance = exp(-panes.all_layers.a * share);
        light = light * transmittance + panes.all_layers.rgb * share;
        transparency *= transmittance;
        weight *= transmittance;
        glass = vec4(panes.front_layer.rgb * share, max(1.0 - panes.front_layer.a * share, 0.0));
    }
    // Depths are biased outwards by a few ulps, so that a particle which lies exactly on a surface is visible.
    return GBufferPixel(vec4(light, transparency), vec4(solids.sun_light * weight, shadow_share),
                        solids.albedo * weight, normalize(solids.normal + 1e-9),
                        vec4(vec2(solids.nearest, furthest) * 1.000003, near_fraction, panes.nearest), glass);
}
